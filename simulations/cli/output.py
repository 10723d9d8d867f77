"""Printing where the encoding lacks Greek and mathematical signs, as when output is redirected on Windows."""

import codecs
import io
import sys
import unicodedata

_SIGNS = {"−": "-", "–": "-", "≥": ">=", "≤": "<=", "≈": "~", "≠": "!=", "±": "+/-", "×": "x", "·": "*"}
_SIGNS |= {"√": "sqrt ", "∞": "inf", "→": "->", "²": "^2", "’": "'", "“": '"', "”": '"', "λ": "lambda"}


def _spelt(character: str) -> str:
    name = unicodedata.name(character, "")
    plain = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    if character in _SIGNS:
        return _SIGNS[character]
    if name.startswith("GREEK") and "LETTER " in name:
        word = name.partition("LETTER ")[2].split()[0]
        return word.capitalize() if character.isupper() else word.lower()
    if plain:
        return ("_" if "SUBSCRIPT" in name else "^" if "SUPERSCRIPT" in name else "") + plain
    return character.encode("ascii", "backslashreplace").decode()


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(map(_spelt, error.object[error.start : error.end])), error.end


def spell_out_what_cannot_be_encoded() -> None:
    """The encoding stays, since whatever reads the output expects it."""
    codecs.register_error("spell-out", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not codecs.lookup(stream.encoding).name.startswith("utf"):
            stream.reconfigure(errors="spell-out")
