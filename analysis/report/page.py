"""The report as one HTML page that needs no other file and no network."""

import re
from base64 import b64encode
from collections.abc import Mapping

import jinja2

from analysis.report.document import Document, slug


def _unbroken(text: str) -> str:
    """No line ends within "K = 0", "1.2 ± 0.1" or "4.2–5.1"."""
    return re.sub(r" ([=±≤≥]) ", "\u00a0\\1\u00a0", re.sub(r"(?<=\d)–", "–\u2060", text))


def to_html(document: Document, images: Mapping[str, bytes]) -> str:
    """`images` holds each figure's PNG, by the figure's name."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("analysis.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["unbroken"] = _unbroken
    encoded = {name: b64encode(png).decode() for name, png in images.items()}
    return environment.get_template("page.html").render(document=document, images=encoded, slug=slug)
