"""Tables as LaTeX floats that fit the page: text wraps, a wide table shrinks, and a long one continues."""

import math
import textwrap
from collections.abc import Collection, Iterator

import pandas as pd

from analysis.report.document import Table, slug
from analysis.report.latex_text import Latex, escape
from analysis.report.paper_table import paper_table

PREAMBLE = r"% Needs \usepackage{booktabs,graphicx}"
LINE, NARROWEST = 92, 16  # characters: across a page, and the least in a column that wraps
LINES_ON_A_PAGE = 40
EM = 0.52  # the mean width of a character; a box has 0.8 em more, for capitals
FLOATS_AT_ONCE = 10  # LaTeX can hold back only so many


def _widths(table: Table, numeric: list[bool]) -> list[int]:
    """Each column's width in characters, after narrowing the widest columns of text to fit the line."""
    # An interval in brackets goes under its estimate.
    rows = [
        [max(cell.split(" ("), key=len) if right else cell for cell, right in zip(row, numeric, strict=True)]
        for row in table.rows
    ]
    widths = [
        max(1, *map(len, name.split()), *(len(row[j]) for row in rows), 0)
        for j, name in enumerate(table.header)
    ]
    text = [j for j in range(len(widths)) if not numeric[j]]
    widths = [min(width, LINE) if j in text else width for j, width in enumerate(widths)]
    while text and sum(widths) + 2 * len(widths) > LINE:
        widest = max(text, key=widths.__getitem__)
        if widths[widest] <= NARROWEST:
            break
        widths[widest] -= 1
    return widths


def _cell(text: str, width: int, numeric: bool) -> str:
    if len(text) <= width:
        return escape(text)
    if numeric and " (" in text:
        stacked = escape(text).replace(" (", r"\\(")
        return rf"\begin{{tabular}}[t]{{@{{}}r@{{}}}}{stacked}\end{{tabular}}"
    words = " ".join(" ".join(textwrap.wrap(word, width)) for word in text.split())
    side = "raggedleft" if numeric else "raggedright"
    kept = escape(words).replace(" = ", "~=~").replace(r" \ensuremath{\pm} ", r"~\ensuremath{\pm}~")
    return rf"\parbox[t]{{{width * EM + 0.8:.1f}em}}{{\{side}\strut {kept}\strut}}"


def _pages(rows: list[list[str]], widths: list[int], room: int) -> Iterator[list[list[str]]]:
    page: list[list[str]] = []
    used = 0
    for row in rows:
        lines = max(len(textwrap.wrap(cell, width)) or 1 for cell, width in zip(row, widths, strict=True))
        if page and used + lines > room:
            yield page
            page, used = [], 0
        page.append(row)
        used += lines
    yield page


def table_to_latex(table: Table) -> str:
    return _floats(table, table.numeric)


def _floats(table: Table, numeric: list[bool], note: str = "") -> str:
    widths = _widths(table, numeric)
    title = table.caption if isinstance(table.caption, Latex) else escape(table.caption)

    def line(cells: list[str]) -> str:
        return " & ".join(_cell(*cell) for cell in zip(cells, widths, numeric, strict=True)) + r" \\"

    parts = [PREAMBLE]
    room = LINES_ON_A_PAGE - math.ceil((len(table.caption) + len(note)) / 60)
    for number, rows in enumerate(_pages(table.rows, widths, room)):
        caption = rf"\caption{{{title}}}\label{{tab:{table.name}}}"
        parts += [r"\clearpage"] * (number > 0 and number % FLOATS_AT_ONCE == 0)
        parts += [
            r"\begin{table}[htbp]\centering",
            r"\tablename~\thetable{} (continued)\par" if number else caption,
            r"\smallskip\footnotesize\setlength{\tabcolsep}{4pt}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{''.join('r' if right else 'l' for right in numeric)}}}",
            r"\toprule",
            line(table.header),
            r"\midrule",
            *map(line, rows),
            r"\bottomrule",
            r"\end{tabular}}",
            *[rf"\par\smallskip {escape(note).replace(' = ', '~=~')}"] * bool(note),
            r"\end{table}",
        ]
    return "\n".join(parts) + "\n"


def to_latex(
    data: pd.DataFrame, caption: str = "", label: str = "table", keep: Collection[str] | bool = ()
) -> str:
    """Any table, such as `analysis.means(rows)`, as a booktabs float that `\\ref{tab:LABEL}` refers to.

    An estimate and its standard error share a column and a precision. A column that does not vary becomes
    a note, unless it holds n or an estimate, or `keep` names it or is True.
    All text is escaped, except for a caption given as `Latex(...)`.
    """
    if any(name is not None for name in data.index.names):
        data = data.reset_index()
    cells, numeric, note = paper_table(data, keep)
    table = Table(slug(label), caption, cells)
    return _floats(table, [any(pair) for pair in zip(numeric, table.numeric, strict=True)], note)
