"""The options that several commands take."""

import tomllib
from typing import Annotated, Any

from typer import Option

Workers = Annotated[int | None, Option(help="Threads.  [default: all cores]")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on the Dask cluster of this scheduler, not on threads.")
]


def parse_settings(assignments: list[str]) -> dict[str, list[Any]]:
    """The values that `--set NAME=VALUE` gives each name."""
    settings: dict[str, list[Any]] = {}
    for assignment in assignments:
        name, _, text = assignment.partition("=")
        if not text.strip():
            raise ValueError(f"--set takes NAME=VALUE, not {assignment!r}")
        settings.setdefault(name.strip().replace("-", "_"), []).extend(_values(text.strip()))
    return settings


def _values(text: str) -> list[Any]:
    """TOML values with commas between them. A word needs no quotes."""
    try:
        return tomllib.loads(f"values = {text if text.startswith('[') else f'[{text}]'}")["values"]
    except tomllib.TOMLDecodeError:
        if "," in text and text[0] not in "{[":
            return [value for item in text.split(",") for value in _values(item.strip())]
    try:
        return [float(text)]
    except ValueError:
        return [{"true": True, "false": False}.get(text.lower(), text)]
