"""The evidence on a claim, and how its cases and controls add up to a verdict."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

import pandas as pd

Judgement = Literal["supported", "inconclusive", "contradicted"]
Tables = Mapping[str, pd.DataFrame]  # replicates, by the name of the study that gave them

MOST_FAILURES = 0.01
CAVEAT = (
    "Simulation is evidence, not proof: the theorems are about the limit n → ∞, "
    "and a run sees finitely many samples at finitely many n."
)


@dataclass(frozen=True)
class Evidence:
    """One model put through a claim's rule."""

    subject: str  # the model, in words
    outcome: Judgement
    finding: str  # the figures that decided it, in a sentence
    replicates: int
    failures: int
    numbers: dict[str, Any] = field(default_factory=dict)  # the same figures, for programs
    judged: bool = True  # false if the rule could not be applied
    required: bool = True  # false for a case that the presets are not expected to decide
    settings: dict[str, Any] = field(default_factory=dict)  # the model and its settings

    @property
    def rejected(self) -> bool:
        """Whether the rule was applied and did not support it, as it must for a control."""
        return (
            self.judged and self.failures <= MOST_FAILURES * self.replicates and self.outcome != "supported"
        )

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "settings"}


@dataclass(frozen=True)
class CurveVerdict:
    """The result of `judge_curve`."""

    claim: str
    verdict: Judgement
    finding: str
    numbers: dict[str, Any] = field(repr=False)
    rule: str = field(repr=False)


@dataclass(frozen=True)
class Verdict:
    """A claim's outcome, with the rule, the evidence and the controls, which the rule must reject."""

    claim: str  # "theorem-3"
    title: str
    statement: str
    rule: str
    evidence: tuple[Evidence, ...]
    controls: tuple[Evidence, ...]
    tables: dict[str, pd.DataFrame] = field(default_factory=dict, repr=False, compare=False)  # by caption
    correction: str = ""  # how the statement departs from the printed one
    refutable: bool = True  # false if no outcome of these simulations could contradict it
    studies: tuple[str, ...] = ()

    @property
    def rests_on(self) -> tuple[Evidence, ...]:
        return tuple(case for case in self.evidence if case.outcome == "supported")

    @property
    def rejected_controls(self) -> tuple[Evidence, ...]:
        return tuple(control for control in self.controls if control.rejected)

    def control(self, **settings: str) -> Evidence | None:
        """The control with these settings, if it was measured."""
        return next((c for c in self.controls if settings.items() <= c.settings.items() and c.numbers), None)

    @property
    def verdict(self) -> Judgement:
        """Support takes every required case, no contrary one, and controls that are all rejected."""
        if any(case.outcome == "contradicted" for case in self.evidence):
            return "contradicted" if self.refutable else "inconclusive"
        required = {case.outcome for case in self.evidence if case.required}
        controlled = 0 < len(self.rejected_controls) == len(self.controls)
        return "supported" if required == {"supported"} and controlled else "inconclusive"

    @property
    def summary(self) -> str:
        return (
            f"{len(self.rests_on)} of {len(self.evidence)} cases pass; "
            f"{len(self.rejected_controls)} of {len(self.controls)} controls are rejected"
        )

    def to_json(self) -> dict[str, Any]:
        """The entry in verdicts.json."""
        return {
            "claim": self.claim,
            "verdict": self.verdict,
            "title": self.title,
            "statement": self.statement,
            "correction": self.correction,
            "refutable": self.refutable,
            "rule": self.rule,
            "rests_on": [case.subject for case in self.rests_on],
            "evidence": [case.to_json() for case in self.evidence],
            "controls": [control.to_json() for control in self.controls],
        }


def short_title(verdict: Verdict) -> str:
    """Such as "Theorem 3"."""
    return verdict.title.partition(":")[0]


def reservations(verdicts: Sequence[Verdict]) -> Iterator[str]:
    """Sentences on what a count of supported claims leaves out."""
    groups = {
        "Judged in a corrected form, not as printed": [found for found in verdicts if found.correction],
        "No simulation could contradict these, since each case is only a lower bound on what diverges": [
            found for found in verdicts if not found.refutable
        ],
    }
    for words, chosen in groups.items():
        if chosen:
            yield f"{words}: {'; '.join(dict.fromkeys(map(short_title, chosen)))}."
