"""The report as GitHub-flavoured Markdown, which links to the figure and table files beside it."""

import re

from analysis.report.document import Block, Document, Figure, Paragraph

# Only what could start markup is escaped, so that the source stays readable too.
_INLINE = re.compile(r"[\\`*\[\]|~$#]|<(?! )|&(?=[#\w])|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_LINE_START = re.compile(r"^(?=[-+>=])|^\d+(?=[.)](?: |$))")


def escape(text: str) -> str:
    return _INLINE.sub(r"\\\g<0>", " ".join(text.split()))


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _block(document: Document, block: Block) -> str:
    if isinstance(block, Paragraph):
        lead = f"**{escape(block.lead)}** " if block.lead else ""
        return ("> " if block.note else "") + _LINE_START.sub(r"\g<0>\\", lead + escape(block.text))
    label = document.label(block)
    caption = f"**{label}.** {escape(block.caption)}"
    if isinstance(block, Figure):
        return f"![{label}](figures/{block.name}.png)\n\n{caption} ([PDF](figures/{block.name}.pdf))"
    latex = f"[LaTeX](tables/{block.name}.tex)"
    if block.folded:
        return f"{caption} ([CSV, {len(block.data):,} rows](tables/{block.name}.csv), {latex})"
    header, *body = (_row([escape(cell) for cell in row]) for row in [block.header, *block.rows])
    rule = _row(["---:" if numeric else "---" for numeric in block.numeric])
    return "\n".join([f"{caption} ([CSV](tables/{block.name}.csv), {latex})", "", header, rule, *body])


def to_markdown(document: Document) -> str:
    parts = [f"# {escape(document.title)}", _block(document, Paragraph(document.subtitle))]
    for section in document.sections:
        parts += [f"## {escape(section.title)}", *(_block(document, block) for block in section.blocks)]
    return "\n\n".join(parts) + "\n"
