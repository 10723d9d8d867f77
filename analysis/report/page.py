"""Each page of a report as HTML that needs no other file and no network."""

import re
from base64 import b64encode
from collections.abc import Mapping

import jinja2

from analysis.report.document import Document, Page, slug


def _unbroken(text: str) -> str:
    """No line ends within "K = 0", "1.2 ± 0.1" or "4.2–5.1"."""
    return re.sub(r" ([=±≤≥]) ", "\u00a0\\1\u00a0", re.sub(r"(?<=\d)–", "–\u2060", text))


def to_html(document: Document, images: Mapping[str, bytes], page: Page | None = None) -> str:
    """One of the pages, by default the main one. `images` holds each figure's PNG, by the figure's name."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("analysis.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["unbroken"] = _unbroken
    environment.filters["base64"] = lambda png: b64encode(png).decode()
    template = environment.get_template("page.html")
    return template.render(document=document, page=page or document.pages[0], images=images, slug=slug)
