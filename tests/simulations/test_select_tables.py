"""What `select` makes of a table's columns, and the estimator that it hands back."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

import simulations
from asymptotics.selection.kinds import MIXTURE
from simulations.selecting.variables import variables

GENERATOR = np.random.default_rng(0)
GROUP = np.arange(100) % 2
TABLE = pd.DataFrame(
    {"mass": GENERATOR.normal(size=100) + 9 * GROUP, "length": GENERATOR.normal(size=100) - 7 * GROUP},
    index=[f"r{i}" for i in range(100)],
)


def select(*data, **options):
    return simulations.select(*data, **{"draws": 19, "max_size": 3, "progress": False} | options)


@pytest.mark.parametrize(
    "column",
    [
        np.arange(100) + 501,
        GENERATOR.permutation(100),
        np.r_[1:41, 1001:1061],
        np.sort(GENERATOR.choice(140, 100, replace=False)),
        np.r_[1:41, 1:36, 1:26],
        GENERATOR.permutation(np.r_[1:51, 1:51]),
        GENERATOR.integers(1995, 2020, 100),
    ],
    ids=["counting", "shuffled", "gap", "thinned", "restarting", "restarting and shuffled", "year"],
)
def test_an_identifier_or_a_year_is_left_out_with_a_note_unless_it_is_named(column):
    given = variables(table := TABLE.assign(k=column), None, MIXTURE)
    assert list(given.x) == ["mass", "length"] and "Left out 'k'" in given.notes[0]
    assert list(variables(table, None, MIXTURE, "mass,k").x) == ["mass", "k"]


@pytest.mark.parametrize(
    "column",
    [
        GENERATOR.integers(18, 80, 100),
        np.sort(GENERATOR.integers(18, 80, 100)),
        GENERATOR.choice(5000, 100, replace=False),
        GENERATOR.poisson(2, 100),
        np.r_[99, GENERATOR.integers(18, 80, 99)],
        np.r_[9, GENERATOR.integers(0, 4, 99)],
        GROUP,
    ],
    ids=["ages", "sorted ages", "distinct", "counts", "aged 99", "a count of 9", "alternating"],
)
def test_whole_numbers_that_are_observations_are_kept_as_they_are(column):
    given = variables(TABLE.assign(count=column), None, MIXTURE)
    assert not given.notes
    assert_array_equal(given.x["count"], column)


def test_a_code_for_missing_values_is_named_and_gets_no_component():
    x = np.r_[GENERATOR.normal(50, 10, 97), -999, -999, -999]
    found = select(x)
    assert (found.selected, found.n) == (1, 97) and "-999" in found.notes[0]
    assert found.labels["class"].isna().tolist() == [False] * 97 + [True] * 3


@pytest.mark.parametrize("name", ["Freq", "families"])
def test_a_table_of_counts_is_offered_weights(name):
    table = pd.DataFrame({"children": range(12), name: [60, 120, 115, 80, 40, 25, 20, 22, 19, 14, 8, 4]})
    with pytest.raises(ValueError, match=f"--weights '{name}'"):
        select(table)
    written_out = select(table["children"].repeat(table[name]))
    assert select(table, weights=name).to_json()["tests"] == written_out.to_json()["tests"]


def test_constant_and_dependent_columns_are_left_out():
    given = variables(
        TABLE.assign(one=1, both=TABLE["mass"] - 2 * TABLE["length"]), None, MIXTURE, independent=True
    )
    assert list(given.x) == ["mass", "length"] and len(given.notes) == 2


def test_text_is_fitted_only_if_it_is_named_or_there_are_no_numbers():
    answers = {f"q{j}": np.where(GENERATOR.random(100) < 0.1 + 0.8 * GROUP, "Yes", "no") for j in range(5)}
    text = pd.DataFrame(answers, TABLE.index).assign(name=TABLE.index, id=range(100))
    assert list(variables(TABLE.join(text), None, MIXTURE).x) == ["mass", "length"]
    found = select(text.assign(q0=text["q0"].mask(GROUP == 0, text["q0"].str.upper())))
    assert (found.selected, found.family, list(found.x)) == (2, "categorical", [*answers])
    assert set(found.estimates["parameter"].str.lower()) == {"weight", "p(yes)"}
    assert np.mean(found.model.predict(text) == GROUP) > 0.95
    assert_allclose(
        found.model.predict_proba(text[:1].assign(**dict.fromkeys(answers, "maybe"))), [found.model.weights]
    )


def test_the_model_matches_columns_by_name_and_keeps_the_index():
    found = select(TABLE.assign(species="a"))
    for model in (found.model, pickle.loads(pickle.dumps(found.model)), clone(found.model).fit(TABLE)):
        predicted = model.predict(TABLE.assign(label="b")[["label", "length", "mass"]][::-1])
        pd.testing.assert_series_equal(predicted, pd.Series(GROUP, TABLE.index)[::-1])
        assert_array_equal(model.predict(TABLE.to_numpy()), GROUP)
        assert model.predict(TABLE.assign(mass=np.nan)).tolist() == GROUP.tolist()
        assert model.score(TABLE) * 100 == pytest.approx(found.fits[2].log_likelihood)
    with pytest.raises(ValueError, match="column named 'length'"):
        found.model.predict(TABLE.rename(columns={"length": "width"}))
    assert found.labels.index.equals(TABLE.index) and found.labels["class"].tolist() == (GROUP + 1).tolist()


def test_a_curve_predicts_by_name_and_a_truth_value_is_a_target():
    table = TABLE.assign(
        noise=GENERATOR.normal(size=100), heavy=TABLE["mass"] + 3 * GENERATOR.normal(size=100) > 4
    )
    model = select(table, "heavy", exclude="length", max_size=1).model
    predicted = model.predict(table.iloc[:, ::-1].assign(noise=table["noise"].mask(np.arange(100) == 0)))
    assert predicted.index.equals(table.index) and np.isnan(predicted.iloc[0]) and model.hidden == 1
    assert_allclose(predicted[1:], model(table[["mass", "noise"]].to_numpy())[1:])
    assert predicted[1:].between(0, 1).all() and np.mean((predicted > 0.5) == table["heavy"]) > 0.85
    lines = select(table, "length", columns="mass", family="regression", max_size=2).model
    assert lines.score(table, table["length"]) > 0.8


def test_a_size_that_could_not_be_tested_is_not_said_to_lack_evidence():
    x = np.random.default_rng(0).normal(0, 0.45, 3000).round() + np.arange(3000) % 2 * 20
    found = select(x, covariance_type="tied", max_size=4)
    assert (found.selected, found.settled, len(found.tests)) == (2, False, 1)
    assert "could not be tested" in found.answer and "evidence" not in found.answer
