"""The report as GitHub-flavoured Markdown, which links to the figure and table files beside it."""

import html
import re

from analysis.report.document import Block, Document, Figure, Paragraph, Table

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


def _link(title: str) -> str:
    """To the heading with this title, by the anchor that repository browsers give it."""
    anchor = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
    return f"[{escape(title)}](#{anchor})"


def _table(table: Table, caption: str) -> str:
    latex, rows = f"[LaTeX](tables/{table.name}.tex)", table.rows
    if table.folded and len(rows) > LONGEST_FOLDED:
        return f"{caption} ([CSV, {len(table.data):,} rows](tables/{table.name}.csv), {latex})"
    first = _link if table.name == "verdicts" else escape
    header = _row([escape(name) for name in table.header])
    rule = _row(["---:" if numeric else "---" for numeric in table.numeric])
    grid = "\n".join([header, rule, *(_row([first(row[0]), *map(escape, row[1:])]) for row in rows)])
    body = _fold(f"Show {len(rows)} rows", grid) if table.folded else grid
    return f"{caption} ([CSV](tables/{table.name}.csv), {latex})\n\n{body}"


def _block(document: Document, block: Block) -> str:
    if isinstance(block, Paragraph):
        if block.folded:
            return _fold(block.lead, _block(document, Paragraph(block.text)))
        lead = f"**{escape(block.lead)}** " if block.lead else ""
        return ("> " if block.note else "") + _LINE_START.sub(r"\g<0>\\", lead + escape(block.text))
    label = document.label(block)
    caption = f"**{label}.** {escape(block.caption)}"
    if isinstance(block, Figure):
        return f"![{label}](figures/{block.name}.png)\n\n{caption} ([PDF](figures/{block.name}.pdf))"
    return _table(block, caption)


def to_markdown(document: Document) -> str:
    pieces = [f"# {escape(document.title)}", _block(document, Paragraph(document.subtitle))]
    for part, sections in document.parts:
        pieces += [f"## {escape(part)}"] * bool(part)
        for section in sections:
            pieces.append(f"{'###' if part else '##'} {escape(section.title)}")
            pieces += [_block(document, block) for block in section.blocks]
    return "\n\n".join(pieces) + "\n"
