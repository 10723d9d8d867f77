"""A curve is a model with one choice of settings, whatever values its measures take."""

import io
import math

import pandas as pd
import pytest

import analysis
from simulations import sweep
from simulations.storage.loading import load
from simulations.sweeps.study import Study

SIZES, REPLICATES = [10, 100, 1000], 12


def counted(n, generator, settings):
    return {"value": generator.exponential(), "hit": generator.random() < 0.5, "jumps": generator.poisson(1)}


def windowed(n, generator, settings):
    return {"value": generator.exponential(), "window": math.isqrt(n), "constant": 0}


def run(model, out, replicates=REPLICATES, **settings):
    return sweep(Study(model, n=SIZES, replicates=replicates, settings=settings), out, progress=False)


def settings_of(table):
    return [{k: v for k, v in settings.items() if k != "model"} for settings, _ in analysis.curves(table)]


@pytest.mark.parametrize("model", [counted, windowed])
def test_measures_that_repeat_do_not_split_a_curve(model, tmp_path):
    for table in (run(model, tmp_path), load(tmp_path)):
        assert settings_of(table) == [{}]
        assert analysis.means(table)["replicates"].tolist() == [REPLICATES] * len(SIZES)
        assert analysis.fit_growth(table[table["n"] > 10]).replicates == 2 * REPLICATES


@pytest.mark.parametrize("name", ["restarts", "upper", "information", "trim"])
def test_a_setting_of_any_name_splits_curves_even_after_a_csv_file(name, tmp_path):
    table = run(counted, tmp_path, **{name: [0.5, 1.5]})
    read_back = pd.read_csv(io.StringIO(table.to_csv(index=False)))
    assert settings_of(table) == settings_of(read_back) == [{name: 0.5}, {name: 1.5}]


def test_a_setting_may_be_new_in_most_rows(tmp_path):
    study = Study(counted, n=[10], replicates=1, settings={"trim": [0.1, 0.2, 0.3]})
    assert len(settings_of(sweep(study, tmp_path, progress=False))) == 3


def test_joined_tables_keep_their_curves(tmp_path):
    plain, trimmed = run(counted, tmp_path / "plain"), run(counted, tmp_path / "trimmed", trim=[0.1, 0.2])
    other = run(windowed, tmp_path / "other")
    expected = [{}, {"trim": 0.1}, {"trim": 0.2}]
    assert settings_of(analysis.combine([plain, trimmed, other])) == [*expected, {}]
    # pd.concat forgets the roles, and puts `trim` among the measures.
    joined = pd.concat([other.drop(columns=["window", "constant"]), trimmed], ignore_index=True)
    assert settings_of(joined) == expected


def test_a_column_that_the_user_adds_can_be_a_setting(tmp_path):
    table = run(counted, tmp_path)
    both = pd.concat([table.assign(scale=1.0), table.assign(scale=2.0)], ignore_index=True)
    assert settings_of(both) == [{"scale": 1.0}, {"scale": 2.0}]


def test_one_model_s_setting_may_be_another_s_measure(tmp_path):
    parts = [{"model": counted}, {"model": windowed, "settings": {"jumps": [1, 2]}}]
    table = sweep(Study(n=SIZES, replicates=REPLICATES, parts=parts), tmp_path, progress=False)
    assert settings_of(table) == [{}, {"with_jumps": 1}, {"with_jumps": 2}]


def test_failed_replicates_stay_in_their_curve_when_the_roles_are_lost(tmp_path):
    table = run(windowed, tmp_path).drop(columns="window")
    table.loc[0, ["value", "constant"]] = math.nan
    table.attrs = {}
    assert analysis.means(table)["failures"].tolist() == [1, 0, 0]
