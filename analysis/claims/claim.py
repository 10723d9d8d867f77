"""A claim is data: a statement, a rule, curves that should pass it, curves that must not, and a figure."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import pandas as pd

from analysis.claims.rules import Rule
from analysis.report.blocks import Plot, figures
from analysis.report.document import Block, Paragraph
from analysis.report.run import Run
from analysis.tables import combine, curves
from analysis.verdicts import Evidence, Tables, Verdict
from analysis.wording import subject


class Case(NamedTuple):
    """One curve to judge. `given` holds any further arguments of the rule."""

    subject: str
    settings: dict[str, Any]
    rows: pd.DataFrame
    given: Mapping[str, Any] = {}


def as_it_is(case: Case, tables: Tables) -> Iterator[Case]:
    yield case


@dataclass(frozen=True)
class Curves:
    """The curves of some studies. One model at different n in two of them is one curve."""

    studies: tuple[str, ...]
    where: Mapping[str, Collection[Any]] = field(default_factory=dict)  # the values that a setting may have
    derive: Callable[[Case, Tables], Iterable[Case]] = as_it_is  # from a curve to what the rule sees

    def cases(self, tables: Tables) -> Iterator[Case]:
        for settings, rows in curves(replicates_of(tables, self.studies)):
            if all(settings.get(name) in allowed for name, allowed in self.where.items()):
                yield from self.derive(Case(subject(settings), settings, rows), tables)


def each_of(*studies: str, derive: Callable[[Case, Tables], Iterable[Case]] = as_it_is) -> tuple[Curves, ...]:
    return tuple(Curves((study,), derive=derive) for study in studies)


@dataclass(frozen=True)
class CurveFigure:
    """A claim's figure, where one plot of some studies' curves is all that it takes."""

    name: str
    caption: str
    draw: Plot
    studies: tuple[str, ...]

    def __call__(self, run: Run) -> Iterable[Block]:
        return figures(self.name, self.caption, self.draw, run.curves(self.studies), each=9)


@dataclass(frozen=True)
class Claim:
    """A statement that `verify` checks. Each study is simulations/studies/full/NAME.toml."""

    name: str
    title: str
    statement: str
    rule: Rule
    cases: tuple[Curves, ...]  # each must pass
    controls: tuple[Curves, ...]  # each must be rejected
    further_cases: tuple[Curves, ...] = ()  # true too, but beyond what the presets can decide
    references: tuple[str, ...] = ()  # studies that the cases are compared with
    tables: Callable[[Tables], dict[str, pd.DataFrame]] = lambda tables: {}  # for the report, by caption
    figure: Callable[[Run], Iterable[Block]] = lambda run: ()  # with any text that belongs to it
    differences: Callable[[Run, Verdict], Iterable[Block]] = lambda run, verdict: ()  # for the main line
    as_printed: Callable[[Run, Verdict], Iterable[Paragraph]] = lambda run, verdict: ()  # why it is corrected
    central: bool = False  # the report never folds its evidence
    correction: str = ""
    refutable: bool = True

    @property
    def studies(self) -> tuple[str, ...]:
        groups = (*self.cases, *self.further_cases, *self.controls)
        return tuple(dict.fromkeys([*(name for group in groups for name in group.studies), *self.references]))

    def has_cases(self, tables: Tables) -> bool:
        return {*(name for group in self.cases for name in group.studies), *self.references} <= set(tables)

    def _evidence(
        self, groups: Iterable[Curves], tables: Tables, required: bool = True
    ) -> Iterator[Evidence]:
        for group in groups:
            if missing := [name for name in group.studies if name not in tables]:
                name = f"The study {missing[0]}"
                yield Evidence(name, "inconclusive", "It has not been run.", 0, 0, {}, False, required)
                continue
            for case in group.cases(tables):
                found = self.rule(case.subject, case.rows, **case.given)
                yield replace(found, required=required, settings=case.settings)

    def judge(self, tables: Tables) -> Verdict:
        return Verdict(
            claim=self.name,
            title=self.title,
            statement=self.statement,
            rule=self.rule.text,
            evidence=(
                *self._evidence(self.cases, tables),
                *self._evidence(self.further_cases, tables, False),
            ),
            controls=tuple(self._evidence(self.controls, tables)),
            tables=self.tables(tables),
            correction=self.correction,
            refutable=self.refutable,
            studies=self.studies,
        )


def replicates_of(tables: Tables, studies: Iterable[str]) -> pd.DataFrame:
    """The rows of those of these studies that have been run."""
    return combine([tables[name] for name in studies if name in tables])
