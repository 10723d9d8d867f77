import numpy as np
import pandas as pd
import pytest

import simulations
from analysis.experiments import calibration, coverage
from analysis.report.run import Run
from analysis.verdicts import Evidence, Verdict
from simulations.models.synthetic import Synthetic
from simulations.verifying.coverage import delta_coverage
from simulations.verifying.error_rates import rule_error_rates
from simulations.verifying.resampling import resampler


def test_a_synthetic_curve_has_its_stated_mean():
    values = Synthetic(scale=2.0, log_power=0.5, loglog_power=1.0).values(
        10**4, 10**5, np.random.default_rng(0)
    )
    assert values.mean() == pytest.approx(2 * 3.03485 * 2.22033, abs=0.015)


def test_resampling_takes_a_design_from_a_larger_run_only():
    rows = pd.DataFrame({"n": np.repeat([10, 20], 8), "value": np.r_[np.arange(15.0), np.nan]})
    drawn = resampler(rows, {10: 4, 20: 3})(np.random.default_rng(0))
    assert drawn["n"].tolist() == [10] * 4 + [20] * 3 and ((drawn["value"] < 8) == (drawn["n"] == 10)).all()
    assert resampler(rows, {10: 4, 20: 4}) is None and resampler(rows, {10: 4, 30: 1}) is None


def test_coverage_is_measured_and_a_wrong_delta_shows():
    n = np.repeat([100, 1000, 10_000], 30_000)
    twice = pd.DataFrame({"n": n, "value": np.random.default_rng(0).gumbel(2 * np.log(n))})
    found = delta_coverage({"interval": twice}, seed=0, share=0.1)
    exact, wrong = (found[found["samples"] == kind] for kind in ("fresh", "resampled"))
    assert len(exact) == 12 and np.average(exact["probability"], weights=exact["repeats"]) >= 0.93
    assert wrong["first_count"].tolist() == [30, 10_000] and wrong["probability"].iloc[1] == 0
    (section,) = coverage.sections(Run("", {}, illustrations={"delta-coverage": found}))
    assert "covers δ in 0.0% to 100.0% of repeats" in section.blocks[0].text


def test_error_rates_are_those_of_the_smaller_design_and_a_miss_is_named(tmp_path):
    def studies(count):
        common = {"n": "1e2..3e3:4", "replicates": count}
        return {
            "bernoulli-interval": simulations.Study("interval", **common),
            "synthetic-below-log": simulations.Study(
                "synthetic", settings={"scale": 50.0, "log_power": [0.5, 1.0]}, **common
            ),
        }

    tables = {
        name: simulations.sweep(study, tmp_path / name, progress=False) for name, study in studies(30).items()
    }
    found = rule_error_rates(tables, studies(12), seed=0, share=0.1)
    assert found[["role", "samples"]].to_numpy().tolist() == [
        ["case", "resampled"],
        *[["control", "fresh"]] * 2,
    ]
    assert found["probability"][0] < 0.5 and found["probability"].tolist()[1:] == [0, 1]
    verdict = Verdict("theorem-4-bernoulli", "Theorem 4", "", "", (Evidence("", "supported", "", 1, 0),), ())
    (section,) = calibration.sections(Run("", {}, verdicts=[verdict], illustrations={"rule-errors": found}))
    missed = "Synthetic, 50 log n (theorem-4-bernoulli) and Interval scan (theorem-4-bernoulli)"
    assert f"missed for {missed}" in section.blocks[0].text
