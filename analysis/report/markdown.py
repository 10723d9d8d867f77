"""The report as GitHub-flavoured Markdown, which links to the figure and table files beside it."""

import html
import re
from functools import partial

from analysis.report.document import Block, Document, Figure, Page, Paragraph, Table

LONGEST_FOLDED = 12  # rows; a longer folded table is only linked

# Only what could start markup is escaped, so that the source stays readable too.
_INLINE = re.compile(r"[\\`*\[\]|~$#]|<(?! )|&(?=[#\w])|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_LINE_START = re.compile(r"^(?=[-+>=])|^\d+(?=[.)](?: |$))")


def escape(text: str) -> str:
    return _INLINE.sub(r"\\\g<0>", " ".join(text.split()))


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _fold(summary: str, content: str) -> str:
    return f"<details><summary>{html.escape(summary)}</summary>\n\n{content}\n\n</details>"


def anchor(title: str) -> str:
    """The anchor that repository browsers give a heading."""
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


def _link(document: Document, title: str) -> str:
    page = document.appendix_with(title)
    return f"[{escape(title)}]({page.file('md')}#{anchor(title)})" if page else escape(title)


def _paragraph(text: str, lead: str = "") -> str:
    return _LINE_START.sub(r"\g<0>\\", f"**{escape(lead)}** " * bool(lead) + escape(text))


def _list(title: str, items: list[str]) -> list[str]:
    return [f"## {title}", "\n".join(f"- {item}" for item in items)] if items else []


def _table(document: Document, table: Table, caption: str) -> str:
    latex, rows = f"[LaTeX](tables/{table.name}.tex)", table.rows
    if table.folded and len(rows) > LONGEST_FOLDED:
        return f"{caption} ([CSV, {len(table.data):,} rows](tables/{table.name}.csv), {latex})"
    first = partial(_link, document) if table.links else escape
    header = _row([escape(name) for name in table.header])
    rule = _row(["---:" if numeric else "---" for numeric in table.numeric])
    grid = "\n".join([header, rule, *(_row([first(row[0]), *map(escape, row[1:])]) for row in rows)])
    body = _fold(f"Show {len(rows)} rows", grid) if table.folded else grid
    return f"{caption} ([CSV](tables/{table.name}.csv), {latex})\n\n{body}"


def _block(document: Document, page: Page, block: Block) -> str:
    if isinstance(block, Paragraph):
        text = _paragraph(block.text, "" if block.folded else block.lead)
        if other := document.appendix_with(block.see):
            text += f" See [Appendix {other.letter}]({other.file('md')}#{anchor(block.see)})."
        return _fold(block.lead, text) if block.folded else "> " * block.note + text
    label = page.label(block)
    caption = f"**{label}.** {escape(block.caption)}"
    if isinstance(block, Figure):
        return f"![{label}](figures/{block.name}.png)\n\n{caption} ([PDF](figures/{block.name}.pdf))"
    return _table(document, block, caption)


def to_markdown(document: Document, page: Page | None = None) -> str:
    """One of the document's pages, by default the main one."""
    main, *appendices = document.pages
    page = page or main
    back = [f"Back to [{escape(main.title)}]({main.file('md')})."] * (page is not main)
    pieces = [f"# {escape(page.title)}", _paragraph(document.subtitle), *back]
    pieces += _list("Notation", list(map(escape, page.glossary)))
    for section in page.sections:
        pieces += [f"## {escape(section.title)}", *(_block(document, page, one) for one in section.blocks)]
    pieces += _list("References", list(map(escape, page.references)))
    pieces += back or _list("Appendices", [f"[{escape(one.title)}]({one.file('md')})" for one in appendices])
    return "\n\n".join(pieces) + "\n"
