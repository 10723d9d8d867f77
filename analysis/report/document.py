"""A report as data: sections of paragraphs, tables and figures, which each writer renders in its own format.

All text is plain text. No writer reads markup in it, so a user's labels can go anywhere.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from string import ascii_uppercase
from typing import TYPE_CHECKING, ClassVar, NamedTuple, TypeVar

import pandas as pd

from analysis.report.glossary import definitions
from analysis.report.references import cited
from asymptotics.numerics.sizes import size_label

if TYPE_CHECKING:
    import matplotlib.figure

LONGEST_TABLE = 30
MAIN_FILES = {"html": "index.html", "md": "report.md"}


def slug(text: str) -> str:
    """A piece of a file name or an anchor."""
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")[:80] or "unnamed"


def format_cell(value: object, heading: str = "") -> str:
    if pd.isna(value):
        return "–"
    if heading == "n" and isinstance(value, Real) and value % 1 == 0:
        return size_label(value)  # type: ignore[arg-type]
    if pd.api.types.is_bool(value):
        return "yes" if value else "no"
    if pd.api.types.is_integer(value):
        return f"{value:,}".replace("-", "−")
    if isinstance(value, Real):
        return f"{float(value):.4g}".replace("-", "−")
    return str(value)


@dataclass(frozen=True)
class Paragraph:
    """`lead` is bold, before the text. A `note` is set apart, and a `folded` one shows only its lead.

    `see` is the title of a section in an appendix. If there is one, a link to it follows the text.
    """

    text: str
    lead: str = ""
    note: bool = False
    folded: bool = False
    see: str = ""
    kind: ClassVar[str] = "paragraph"


@dataclass(frozen=True, eq=False)
class Table:
    """`data` goes to tables/NAME.csv at full precision; the page has `shown`, or `data` if that is None."""

    name: str
    caption: str
    data: pd.DataFrame
    shown: pd.DataFrame | None = None
    supplement: bool = False
    links: bool = False  # whether the first column holds titles of sections, to link to
    kind: ClassVar[str] = "table"

    @property
    def _visible(self) -> pd.DataFrame:
        return self.data if self.shown is None else self.shown

    @property
    def folded(self) -> bool:
        """Whether it would interrupt the reading: it is folded, or in Markdown, if long, only linked."""
        return self.supplement or len(self._visible) > LONGEST_TABLE

    @property
    def header(self) -> list[str]:
        return [str(column) for column in self._visible.columns]

    @property
    def rows(self) -> list[list[str]]:
        return [list(map(format_cell, row, self.header)) for row in self._visible.itertuples(index=False)]

    @property
    def wordy(self) -> bool:
        """Whether some column after the first holds sentences, which a narrow page sets as cards."""
        return any(len(cell) > 30 for row in self.rows for cell in row[1:])

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether every cell reads as a number or an estimate, and so aligns right."""
        rows = self.rows
        return [
            all(
                re.fullmatch(r"[-−–+±<≥≤%/(),.\[\]\de× ⁰¹²³⁴⁵⁶⁷⁸⁹]*( to [−\d.%]+\)?)?", row[j])
                for row in rows
            )
            for j in range(len(self.header))
        ]


@dataclass(frozen=True, eq=False)
class Figure:
    """Goes to figures/NAME.png and figures/NAME.pdf."""

    name: str
    caption: str
    figure: "matplotlib.figure.Figure"
    kind: ClassVar[str] = "figure"


Block = Paragraph | Table | Figure
Numbered = TypeVar("Numbered", Table, Figure)


class Appendix(NamedTuple):
    name: str  # its files are appendix-NAME.html and appendix-NAME.md
    title: str

    def file(self, suffix: str) -> str:
        return f"appendix-{self.name}.{suffix}"


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    appendix: Appendix | None = None


def _words(block: Block) -> Iterator[str]:
    if isinstance(block, Paragraph):
        yield from (block.lead, block.text)
        return
    yield block.caption
    if isinstance(block, Table):
        yield from (cell for row in (block.header, *block.rows) for cell in row)


@dataclass(frozen=True)
class Page:
    """The main page, or an appendix. Each has its own numbers for tables and figures."""

    title: str
    sections: Sequence[Section]
    appendix: Appendix | None = None
    letter: str = ""
    has_glossary: bool = False

    def file(self, suffix: str) -> str:
        return self.appendix.file(suffix) if self.appendix else MAIN_FILES[suffix]

    @cached_property
    def _text(self) -> str:
        words = (text for section in self.sections for block in section.blocks for text in _words(block))
        return "\n".join([*(section.title for section in self.sections), *words])

    @property
    def glossary(self) -> list[str]:
        return definitions(self._text) if self.has_glossary else []

    @property
    def references(self) -> list[str]:
        return cited("\n".join([self._text, *self.glossary]))

    def label(self, block: Table | Figure) -> str:
        """Such as "Table 2" or, in an appendix, "Figure A1", by order of appearance."""
        blocks = (other for section in self.sections for other in section.blocks)
        alike = [other.name for other in blocks if isinstance(other, type(block))]
        return f"{block.kind.capitalize()} {self.letter}{alike.index(block.name) + 1}"


@dataclass(frozen=True)
class Document:
    """With `glossary`, each page defines its symbols first, but for a main page that has appendices."""

    title: str
    subtitle: str
    sections: Sequence[Section]
    glossary: bool = False

    def __post_init__(self) -> None:
        for names in ([table.name for table in self.all(Table)], [plot.name for plot in self.all(Figure)]):
            for name in names:
                if not re.fullmatch(r"[a-z0-9-]+", name):
                    raise ValueError(f"{name!r} names a file, so it may hold only a-z, 0-9 and hyphens")
                if names.count(name) > 1:
                    raise ValueError(f"two tables or two figures are named {name!r}")
        for appendix in filter(None, (section.appendix for section in self.sections)):
            if not re.fullmatch(r"[a-z]+", appendix.name):
                raise ValueError(f"{appendix.name!r} names an appendix, so it may hold only a-z")

    def all(self, kind: type[Numbered]) -> Iterator[Numbered]:
        return (block for section in self.sections for block in section.blocks if isinstance(block, kind))

    @cached_property
    def pages(self) -> list[Page]:
        """The main page, then the appendices in the order of their first sections."""
        found: dict[Appendix | None, list[Section]] = {None: []}
        for section in self.sections:
            found.setdefault(section.appendix, []).append(section)
        pages = [Page(self.title, found[None], has_glossary=self.glossary and len(found) == 1)]
        for letter, appendix in zip(ascii_uppercase, filter(None, found), strict=False):
            title = f"Appendix {letter}. {appendix.title}"
            pages.append(Page(title, found[appendix], appendix, letter, self.glossary))
        return pages

    def appendix_with(self, title: str) -> Page | None:
        """The appendix that holds the section of this title."""
        return next((page for page in self.pages[1:] if title in (one.title for one in page.sections)), None)
