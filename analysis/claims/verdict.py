"""What a claim is, and how its evidence and controls add up to a verdict."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

import pandas as pd

Outcome = Literal["supported", "inconclusive", "contradicted"]
Tables = Mapping[str, pd.DataFrame]  # replicates, by the name of the study that gave them

CAVEAT = (
    "Simulation is evidence, not proof: the theorems are about the limit n → ∞, "
    "and a run sees finitely many samples at finitely many n."
)


@dataclass(frozen=True)
class Evidence:
    """One model put through a claim's rule."""

    subject: str  # the model, in words
    outcome: Outcome
    finding: str  # the figures that decided it, in a sentence
    replicates: int
    failures: int
    numbers: dict[str, Any] = field(default_factory=dict)  # the same figures, for programs


@dataclass(frozen=True)
class Verdict:
    """A claim's outcome, with the rule, the evidence and the controls, which must not pass the rule."""

    claim: str  # "theorem-3"
    title: str
    statement: str
    rule: str
    evidence: tuple[Evidence, ...]
    controls: tuple[Evidence, ...]
    tables: dict[str, pd.DataFrame] = field(default_factory=dict, repr=False, compare=False)  # by caption

    @property
    def controls_hold(self) -> bool:
        return all(control.outcome != "supported" for control in self.controls)

    @property
    def verdict(self) -> Outcome:
        """Contradicted by any one case; supported only by all, under a rule that no control passes."""
        outcomes = {case.outcome for case in self.evidence}
        if "contradicted" in outcomes:
            return "contradicted"
        return "supported" if outcomes == {"supported"} and self.controls_hold else "inconclusive"

    @property
    def summary(self) -> str:
        passed = sum(case.outcome == "supported" for case in self.evidence)
        controls = sum(control.outcome != "supported" for control in self.controls)
        return (
            f"{passed} of {len(self.evidence)} cases pass; {controls} of {len(self.controls)} controls fail"
        )

    def to_json(self) -> dict[str, Any]:
        """The entry in verdicts.json."""
        return {
            "claim": self.claim,
            "verdict": self.verdict,
            "title": self.title,
            "statement": self.statement,
            "rule": self.rule,
            "evidence": [asdict(case) for case in self.evidence],
            "controls": [asdict(control) for control in self.controls],
        }


@dataclass(frozen=True)
class Claim:
    """A statement that `verify` checks: the studies that it needs, and the judge of their results."""

    name: str
    studies: tuple[str, ...]  # each is simulations/studies/PRESET/NAME.toml
    judge: Callable[[Tables], Verdict]
