"""Each rule as a test: how often it supports a true case, and how often a false one."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from analysis.claims import all_claims
from analysis.claims.claim import Case, Claim, Curves
from analysis.summaries import proportion_with_error
from analysis.verdicts import Tables
from simulations.model import SweepModel
from simulations.models.synthetic import Synthetic
from simulations.runner.streams import stream, stream_key
from simulations.sweeps.study import Study
from simulations.verifying.resampling import FRESH, RESAMPLED, Draw, fresh, resampler

RUNS = 200


def _is_model_of(case: Case, model: SweepModel) -> bool:
    """A table calls the setting `upper` `with_upper`, and may leave out a setting that has its default."""
    settings, fields = case.settings, type(model).model_fields
    return settings["model"] == model.name and all(
        settings.get(f"with_{name}", settings.get(name, fields[name].default)) == value
        for name, value in model.model_dump(mode="json").items()
    )


def _source(case: Case, studies: Iterable[Study]) -> tuple[Draw | None, str]:
    cells = [cell for study in studies for cell in study.cells if _is_model_of(case, cell.model)]
    largest = case.rows["n"].max()
    design = {cell.n: cell.replicates for cell in cells if float(cell.n) <= largest}
    if cells and isinstance(model := cells[0].model, Synthetic):
        return fresh(model.values, design), FRESH
    return resampler(case.rows, design), RESAMPLED


def _groups(claim: Claim) -> Iterator[tuple[str, Curves]]:
    roles = {"case": claim.cases, "further case": claim.further_cases, "control": claim.controls}
    return ((role, group) for role, groups in roles.items() for group in groups)


def _rates(claim: Claim, tables: Tables, designs: Mapping[str, Study], seed: int, runs: int) -> Iterator[Any]:
    for role, group in _groups(claim):
        for case in group.cases(tables) if set(group.studies) <= set(tables) else ():
            draw, samples = _source(case, (designs[name] for name in group.studies))
            if draw is not None:
                generator = stream(stream_key(seed, f"errors {claim.name} {case.subject}", 0), 0)
                outcomes = np.array(
                    [claim.rule.decide(draw(generator), **case.given)[0] for _ in range(runs)]
                )
                yield (
                    {
                        "claim": claim.name,
                        "role": role,
                        "curve": case.subject,
                        "samples": samples,
                        "runs": runs,
                    }
                    | proportion_with_error(outcomes == "supported")
                    | {"contradicted": int((outcomes == "contradicted").sum())}
                )


def rule_error_rates(
    tables: Tables, designs: Mapping[str, Study], seed: int, share: float = 1.0
) -> pd.DataFrame:
    """The `probability` of support under the sizes and replicates of `designs`, a row for each curve.

    A simulated model has a row only if `tables` are large enough to resample. `share` scales the runs.
    """
    claims = (claim for claim in all_claims() if claim.rule.statistical and claim.has_cases(tables))
    runs = round(share * RUNS)
    return pd.DataFrame([row for claim in claims for row in _rates(claim, tables, designs, seed, runs)])
