"""Plain text as ASCII LaTeX that pdflatex sets with no package, whatever the font encoding."""

import re
import unicodedata

_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho varsigma sigma tau "
    "upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
_SIGNS = "pm times leq geq neq approx to infty surd ell cdot in sum sim mu backslash"
_MATHS = (
    dict(zip("αβγδεζηθικλμνξπρςστυφχψωΓΔΘΛΞΠΣΥΦΨΩ", (rf"\{name}" for name in _GREEK.split()), strict=True))
    | dict(zip("±×≤≥≠≈→∞√ℓ·∈∑~µ\\", (rf"\{name}" for name in _SIGNS.split()), strict=True))
    | {"−": "-", "<": "<", ">": ">", "|": "|", "‖": r"\|", "½": r"\frac{1}{2}", "°": r"^\circ"}
)
_TEXT = (
    {sign: rf"\{sign}" for sign in "#$%&_{}"}
    | {sign: rf"\ensuremath{{{maths}}}" for sign, maths in _MATHS.items()}
    | {sign: f"{{{sign}}}" for sign in "[]*`"}  # these would join a command or a ligature before them
    | dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
    | {"^": r"\^{}", '"': "''", "“": "``", "”": "''", "‘": "`", "’": "'", "–": "--", "—": "---"}
    | {"…": r"\dots{}", "ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}"}
    | {"æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}", "ı": r"\i{}"}
)
_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_ACCENTS = dict(zip(_MARKS, "`'^~=u.\"rHvc", strict=True))
_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ", "₀₁₂₃₄₅₆₇₈₉ₙᵢₖ"
_PIECE = re.compile(rf"[{_RAISED}]+|[{_LOWERED}]+|\^γ|-(?=-)|.")


class Latex(str):
    """A caption that its writer marks as LaTeX, so that it is not escaped."""


def _piece(match: re.Match[str]) -> str:
    piece = match[0]
    if piece[0] in _RAISED + _LOWERED:
        plain = unicodedata.normalize("NFKC", piece).replace("−", "-")
        return rf"\ensuremath{{{{}}{'^' if piece[0] in _RAISED else '_'}{{{plain}}}}}"
    if special := {"^γ": r"\ensuremath{{}^{\gamma}}", "-": "-{}"}.get(piece):
        return special if piece != "-" or match.string.startswith("-", match.end()) else piece
    if piece in _TEXT or " " <= piece <= "~":
        return _TEXT.get(piece, piece)
    letter, *marks = list(unicodedata.normalize("NFD", piece))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\{_ACCENTS[marks[0]]}{{{letter}}}"
    return rf"{{[}}U+{ord(piece):04X}{{]}}\hspace{{0pt plus 2em}}"  # a run of them may break across lines


def escape(text: str) -> str:
    """A character that TeX's own fonts lack is written as its code point, such as [U+4E2D]."""
    return _PIECE.sub(_piece, " ".join(unicodedata.normalize("NFC", text).split()))
