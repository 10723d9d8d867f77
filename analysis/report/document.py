"""A report as data: sections of paragraphs, tables and figures, which each writer renders in its own format.

All text is plain text. No writer reads markup in it, so a user's labels can go anywhere.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from numbers import Real
from typing import TYPE_CHECKING, ClassVar, TypeVar

import pandas as pd

from asymptotics.numerics.sizes import size_label

if TYPE_CHECKING:
    import matplotlib.figure

LONGEST_TABLE = 30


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
    """`lead` is bold, before the text. A `note` is set apart, and a `folded` one shows only its lead."""

    text: str
    lead: str = ""
    note: bool = False
    folded: bool = False
    kind: ClassVar[str] = "paragraph"


@dataclass(frozen=True, eq=False)
class Table:
    """`data` goes to tables/NAME.csv at full precision; the page has `shown`, or `data` if that is None."""

    name: str
    caption: str
    data: pd.DataFrame
    shown: pd.DataFrame | None = None
    supplement: bool = False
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
                re.fullmatch(r"[-−–+±<≥≤%(),.\[\]\de× ⁰¹²³⁴⁵⁶⁷⁸⁹]*( to [−\d.%]+\)?)?", row[j]) for row in rows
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


@dataclass(frozen=True)
class Section:
    """Neighbours with the same `part` become subsections under that heading."""

    title: str
    blocks: Sequence[Block]
    part: str = ""


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    sections: Sequence[Section]

    def __post_init__(self) -> None:
        for names in ([table.name for table in self.all(Table)], [plot.name for plot in self.all(Figure)]):
            for name in names:
                if not re.fullmatch(r"[a-z0-9-]+", name):
                    raise ValueError(f"{name!r} names a file, so it may hold only a-z, 0-9 and hyphens")
                if names.count(name) > 1:
                    raise ValueError(f"two tables or two figures are named {name!r}")

    def all(self, kind: type[Numbered]) -> Iterator[Numbered]:
        return (block for section in self.sections for block in section.blocks if isinstance(block, kind))

    @property
    def parts(self) -> list[tuple[str, list[Section]]]:
        return [(part, list(found)) for part, found in groupby(self.sections, lambda section: section.part)]

    def label(self, block: Table | Figure) -> str:
        """ "Table 2" or "Figure 1", by order of appearance."""
        alike = [*self.all(Table)] if isinstance(block, Table) else [*self.all(Figure)]
        return f"{block.kind.capitalize()} {[other.name for other in alike].index(block.name) + 1}"
