"""Theorem 2 and eq. 8 on their quick studies, with a seed that the presets do not use."""

import json

import numpy as np
import pytest

from analysis.claims.conic import equation_8, theorem_2
from analysis.report import Figure
from analysis.report.run import Run
from analysis.reporting import build_report
from analysis.wording import FLAWS
from oracles.conic_coordinates import log_density
from simulations import models
from simulations.runner.streams import stream
from simulations.sweeps.study import Study
from simulations.verifying import verification


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    names = theorem_2.CLAIM.studies + equation_8.CLAIM.studies
    studies = {name: Study.read(verification.STUDIES / f"{name}.toml", "quick", seed=101) for name in names}
    return verification.simulate(studies, tmp_path_factory.mktemp("conic"), workers=1)


def flaw(case):
    return next(name for name, words in FLAWS.items() if case.subject.endswith(words))


def test_theorem_2_holds_and_each_control_breaks_its_condition(tables):
    verdict = theorem_2.CLAIM.judge(tables)
    assert verdict.verdict == "supported" and len(verdict.evidence) == 3
    broken = {flaw(case): case.numbers["broken"][0] for case in verdict.controls}
    assert broken == {"unsigned": 1, "printed-bias": 2, "cancelling": 3, "printed-norm": 4}
    json.dumps(verdict.to_json(), allow_nan=False)


def test_equation_8_holds_at_the_rate_of_a_taylor_expansion(tables):
    verdict = equation_8.CLAIM.judge(tables)
    assert verdict.verdict == "supported"
    for case in verdict.evidence:
        assert abs(case.numbers["fixed_exponent"] + 0.5) < 4 * case.numbers["fixed_exponent_se"]
    outcomes = {flaw(case): case.outcome for case in verdict.controls}
    assert outcomes == {"unnormalised": "contradicted", "compact": "inconclusive"}
    json.dumps(verdict.to_json(), allow_nan=False)


def test_the_bells_remainder_matches_least_squares_on_the_whole_sample():
    model, n, sigma = models.build("conic-expansion", {}), 500, 0.5
    x, y = model.draw(n, stream(b"bell", 0))

    def bell(x):
        return np.tanh(2 * n * x / 3 + 2) - np.tanh(2 * n * x / 3 - 2)

    truth, shape, grid = np.tanh(2 * x), bell(x), np.linspace(-1, 1, 200_001)
    fit = truth + shape * (shape @ (y - truth)) / (shape @ shape)
    ratio = np.sum(log_density(y, fit, sigma) - log_density(y, truth, sigma))
    score = shape @ (y - truth) / (sigma * np.sqrt(n * np.mean(bell(grid) ** 2)))
    found = model.replicate(n, stream(b"bell", 0)).measures["moving_remainder"]
    assert found == pytest.approx(abs(ratio - score**2 / 2), abs=1e-4)


def test_the_report_draws_both_figures(tables):
    verdicts = [theorem_2.CLAIM.judge(tables), equation_8.CLAIM.judge(tables)]
    sections = {part.title: part for part in build_report(Run("Title", tables, verdicts=verdicts)).sections}
    assert [
        [block.name for block in sections[verdict.title].blocks if isinstance(block, Figure)]
        for verdict in verdicts
    ] == [["conic-information"], ["conic-remainder"]]
