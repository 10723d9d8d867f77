"""Errors for users' mistakes: one line that names the cause."""

import reprlib
from collections.abc import Iterable
from difflib import get_close_matches

from pydantic import ValidationError


def require_known(kind: str, names: Iterable[object], known: Iterable[str]) -> None:
    """Refuse the first name that is not known, and suggest the nearest one that is."""
    choices = list(known)
    for name in names:
        if name not in choices:
            nearest = get_close_matches(str(name).lower(), choices, n=1)
            hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
            listed = ", ".join(repr(choice) if "," in choice else choice for choice in choices)
            raise ValueError(f"Unknown {kind}: {name!r}.{hint} Choices: {listed or 'none'}.")


def in_one_line(error: ValidationError) -> str:
    """Pydantic's first complaint, without its type codes and links."""
    first = error.errors()[0]
    if first["type"] == "value_error":
        return str(first["ctx"]["error"])
    place = ".".join(map(str, first["loc"]))
    if first["type"] == "missing":
        return f"{place} is missing"
    return f"{place} = {reprlib.repr(first['input'])}: {first['msg'][0].lower()}{first['msg'][1:]}"
