"""Sizes beyond 64 bits, from the study to the report."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import analysis
from asymptotics.numerics.sizes import exact_size, size_label
from simulations import Study, plan, replay, runner, sweep
from simulations.models.regression.interval import Interval
from simulations.models.synthetic import Synthetic
from simulations.reader.replicates import read_replicates
from simulations.reporting import report
from simulations.runner.streams import stream
from simulations.sweeps import planning
from simulations.sweeps.quotas import probe_jobs
from simulations.verifying.resampling import fresh, resampler

seeded = settings(derandomize=True, deadline=None, max_examples=60)


def sizes(n):
    return [cell.n for cell in Study("synthetic", n=n, replicates=1).cells]


def run(folder, model="interval", n="1e2..1e100:5", replicates=6, **study):
    return sweep(Study(model, n=n, replicates=replicates, **study), folder, 1, progress=False)


def test_every_spelling_is_the_same_size(tmp_path):
    assert sizes(["1e100", 1e100, 10**100, np.float64(1e100)]) == [10**100]
    (tmp_path / "study.toml").write_text('model = "synthetic"\nn = [1e23, 1e100]\nreplicates = 1')
    assert [cell.n for cell in Study.read(tmp_path / "study.toml").cells] == [10**23, 10**100]
    assert sizes("1e1..1e100") == [10**k for k in range(1, 101)]
    assert sizes("1e100..1e10:4") == [10**100, 10**70, 10**40, 10**10]


@seeded
@given(st.integers(3, 10**15), st.integers(3, 10**15), st.integers(2, 30))
def test_a_range_up_to_1e15_is_rounded_only_to_whole_numbers(first, last, count):
    exact = (first * (Decimal(last) / first) ** (Decimal(step) / (count - 1)) for step in range(count))
    assert sizes(f"{first}..{last}:{count}") == list(dict.fromkeys(map(round, exact)))


@seeded
@given(st.integers(1, 10**15), st.integers(0, 85))
def test_a_size_survives_its_float_and_its_label(digits, zeros):
    n = digits * 10**zeros
    assert exact_size(float(n)) == n == Decimal(size_label(n).replace(",", ""))
    assert len(size_label(n)) <= 20


def test_sizes_out_of_reach_or_too_close_are_refused(tmp_path):
    with pytest.raises(ValueError, match="from 1 to 1e100"):
        sizes(10**100 + 1)
    with pytest.raises(ValueError, match=r"at most 1,000,000,000, not 1e50$"):
        Study("interval", n=1e50, replicates=1, settings={"sampler": "direct"})
    with pytest.raises(ValueError, match="near n = 1e30 differ by only 1,"):
        sizes([10**30, 10**30 + 1])
    run(tmp_path, "synthetic", n=10**30)
    with pytest.raises(ValueError, match="the same float"):
        run(tmp_path, "synthetic", n=10**30 + 1)


def test_an_own_model_gets_the_exact_n_and_its_stream(tmp_path):
    def last_digits(n, generator, settings):
        return {"value": generator.random(), "digits": n % 1000}

    table = run(tmp_path, last_digits, n=[2**63 - 1, 10**99 + 7], replicates=1, paired=True)
    assert table["digits"].tolist() == [807, 7] and table["n"].dtype == np.float64
    assert table["value"][1] == stream(b'[0, "paired", %d]' % (10**99 + 7), 0).random()
    assert run(tmp_path, last_digits, n=2**63 - 1, replicates=1, paired=True)["n"].tolist() == [2**63 - 1]


def test_a_far_sweep_resumes_and_its_far_rows_are_rechecked(tmp_path, monkeypatch):
    run(tmp_path / "a", n=[100, 1e100], replicates=2)
    assert_frame_equal(run(tmp_path / "a"), run(tmp_path / "b"), check_exact=True)
    monkeypatch.setattr(Interval, "far_replicate", lambda self, n, generator: runner.Outcome(1.0, True, {}))
    with pytest.raises(ValueError, match=r"other values: interval at n = 3\.16228e26"):
        run(tmp_path / "a")


def test_a_cluster_is_probed_with_a_far_sample():
    probes = probe_jobs(Study("interval", n=[100, 1e50], replicates=1))
    assert [next(jobs).n for jobs in probes.values()] == [100, 10**50]


def test_one_curve_runs_across_samplers_and_kinds_of_table(tmp_path):
    small, large = run(tmp_path / "a", n=[100, 1e12]), run(tmp_path / "b", n="1e2..1e100:30", replicates=3)
    assert (small["n"].dtype, sum(large["n"] == 1e100)) == (np.int64, 3)
    large.to_csv(tmp_path / "rows.csv", index=False)
    read = pd.read_csv(tmp_path / "rows.csv")
    ((_, rows),) = analysis.curves(analysis.combine([read, small, large]))
    assert (len(rows), rows["n"].nunique(), set(rows["drawn"])) == (99, 31, {"direct", "far"})
    assert analysis.fit_growth(read).delta == pytest.approx(1, abs=0.02)
    columns = ["n", "value", "drawn"]
    table, _ = read_replicates(tmp_path / "rows.csv")
    assert set(table["curve"]) == {"interval"}
    assert_frame_equal(table[columns], large[columns], check_dtype=False, check_exact=True)


def test_replay_takes_n_as_it_is_printed_and_shows_the_spike(tmp_path):
    table = run(tmp_path, n=[81_113_083_079, 2**200, 1e100], replicates=1)
    for (_, row), n in zip(table.iterrows(), (81_113_083_079, 2**200, 10**100), strict=True):
        for spelling in (n, row["n"], size_label(n), f"{row['n']:e}"):
            found = replay(tmp_path, n=spelling, replicate=0)
            assert (found.n, found.value, found.drawn) == (n, row["value"], "far")
    _, residual, fitted = found.table().to_numpy().T
    assert residual @ fitted - fitted @ fitted / 2 == pytest.approx(found.value)
    assert "n = 1e100," in str(found) and "never drawn" in str(found)
    assert np.abs(found.plot().axes[-1].lines[1].get_ydata()).max() == np.abs(fitted).max()
    with pytest.raises(ValueError, match="1e100, not at 1e99"):
        replay(tmp_path, n=10**99, replicate=0)


@pytest.mark.parametrize("model", ["interval", "synthetic"])
def test_a_plan_times_huge_sizes_themselves(model, monkeypatch):
    """The clock is replaced: a whole sample costs 1e-6 n seconds, and any other 2."""

    def timed(job):
        return runner.compute(job._replace(n=5))._replace(seconds=1e-6 * job.n if job.n < 1e15 else 2.0)

    monkeypatch.setattr(planning, "compute", timed)
    # Like a user's model, it then does not say at which n it stops drawing whole samples.
    monkeypatch.delattr(Synthetic, "is_summarised")
    found = plan(Study(model, n=[1e4, 1e20, 1e60, 1e100], replicates=10), workers=1)
    np.testing.assert_allclose(found.cells["cpu_seconds"], [0.1, 20, 20, 20])
    assert set(found.cells["timing"]) == {"pilot"} and " 1e100 " in str(found)


def test_a_design_is_repeated_at_huge_sizes():
    design, generator = {100: 2, 10**100: 3}, np.random.default_rng(0)
    rows = fresh(lambda n, count, _: np.full(count, len(str(n))), {100: 4, 10**100: 6})(generator)
    again = resampler(rows, design)(generator)
    assert again[["n", "value"]].to_numpy().tolist() == [[100, 3]] * 2 + [[1e100, 101]] * 3


def test_the_report_of_a_far_sweep(tmp_path):
    run(tmp_path, n=[100, 1000, 1e20, 1e100], replicates=20)
    text = report(tmp_path).with_name("report.md").read_text()
    assert text.count("assume a local maximiser") == 1
    assert "| 1e100 |" in text and "10² to 10¹⁰⁰" in text and "000,000,000" not in text
    assert "1e100" in (tmp_path / "tables/summary.tex").read_text()
