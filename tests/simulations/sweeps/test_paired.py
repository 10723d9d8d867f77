import numpy as np
import pytest
from typer.testing import CliRunner

import analysis
import simulations
from analysis.report import Table
from analysis.reporting import build_report
from simulations.cli import app
from simulations.reporting import read_run

PARTS = [{"model": "interval"}, {"model": "steps", "settings": {"hidden": 2}}, {"model": "bell"}]


def study(paired=True, replicates=30):
    return simulations.Study(parts=PARTS, n="3e1..3e3", replicates=replicates, seed=4, paired=paired)


def gap(table, model):
    return analysis.difference(analysis.select(table, model=model), analysis.select(table, model="interval"))


def test_a_larger_class_is_never_below_a_smaller_one_on_the_same_sample(tmp_path):
    paired, apart = (
        simulations.sweep(study(flag), tmp_path / str(flag), progress=False) for flag in (True, False)
    )
    for model in ("steps", "bell"):
        assert gap(paired, model)["value"].min() > -1e-9 > gap(apart, model)["value"].min()
    assert (
        analysis.fit_growth(gap(paired, "bell")).slope_se
        < analysis.fit_growth(gap(apart, "bell")).slope_se / 3
    )


def test_a_paired_sweep_is_extended_replayed_and_reported(tmp_path):
    simulations.sweep(study(replicates=10), tmp_path, progress=False)
    table = simulations.sweep(study(), tmp_path, progress=False)
    one, other = (
        simulations.replay(tmp_path, n=300, replicate=20, model=name) for name in ("interval", "bell")
    )
    np.testing.assert_array_equal(one.sample, other.sample)
    (found,) = (t for t in build_report(read_run(tmp_path)).all(Table) if t.name == "sweep-differences")
    expected = [analysis.fit_growth(gap(table, model)).delta for model in ("steps", "bell")]
    assert found.data["delta"].tolist() == pytest.approx(expected)
    with pytest.raises(ValueError, match="its models have paired samples"):
        simulations.sweep(study(paired=False), tmp_path, progress=False)


def test_the_command_pairs_settings(tmp_path):
    command = f"sweep --model steps --set hidden=2,3 --n 50 --replicates 40 --paired --quiet --out {tmp_path}"
    CliRunner().invoke(app, command.split(), catch_exceptions=False)
    table = simulations.load(tmp_path)
    assert analysis.difference(*(analysis.select(table, hidden=h) for h in (3, 2)))["value"].min() > 0


def test_a_difference_keeps_failures_and_refuses_what_it_cannot_pair(tmp_path):
    table = simulations.sweep(
        simulations.Study("interval", n=[20, 40], replicates=5), tmp_path, progress=False
    )
    lost = table.assign(value=table["value"].mask(table.index == 2))
    found = analysis.difference(table.iloc[::-1], lost[:8])
    assert (len(found), found["value"].isna().sum(), found["value"].abs().max()) == (8, 1, 0)
    with pytest.raises(ValueError, match="share no n"):
        analysis.difference(table[:5], table[5:])
    with pytest.raises(ValueError, match="no column 'replicate'"):
        analysis.difference(table, table[["n", "value"]])
    with pytest.raises(ValueError, match="paired must be true or false"):
        study(paired="yes")
