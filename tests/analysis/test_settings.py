"""Fits, references and names under the settings that change a curve's meaning."""

import numpy as np
import pandas as pd
import pytest

import analysis
from analysis.experiments import own_family
from analysis.experiments.far.table import pairs
from analysis.figures.references import parameter_count
from analysis.report.run import Run
from analysis.report.sections import chi_square, own_measures
from analysis.wording import SINUSOID, subject

SIGNAL = {"alternative": "spike", "effect": 4.0, "shrinking": True}


def curve(model="interval", **settings):
    n = np.repeat(10 ** np.arange(2, 6), 20)
    value = np.log(n) + np.random.default_rng(0).gumbel(size=len(n))
    return pd.DataFrame({"model": model, **settings, "n": n, "value": value})


def test_a_curve_under_an_alternative_is_fitted_but_not_judged():
    null, other = curve(**SIGNAL | {"effect": 0.0}), curve(**SIGNAL)
    assert analysis.judge_curve("theorem-4", null).numbers
    with pytest.raises(ValueError, match="under an alternative"):
        analysis.judge_curve("theorem-4", other)
    assert ["alternative" in analysis.fit_growth(rows).advice for rows in (null, other)] == [False, True]
    assert analysis.growth_table(pd.concat([null, other]))["effect"].tolist() == [0, 4]


@pytest.mark.parametrize(("hidden", "inputs"), [(1, 1), (3, 2)])
@pytest.mark.parametrize("unit", ["tanh", "relu"])
def test_a_networks_degrees_of_freedom_are_the_rank_of_its_jacobian(unit, hidden, inputs):
    generator = np.random.default_rng(1)
    x = np.c_[generator.normal(0, 3, (500, inputs)), np.ones(500)]
    z = x @ generator.standard_normal((inputs + 1, hidden))
    outputs, slopes = (np.tanh(z), np.cosh(z) ** -2) if unit == "tanh" else (z.clip(0), z > 0)
    jacobian = np.column_stack([x[:, -1], outputs, *(slope[:, None] * x for slope in slopes.T)])
    settings = {"model": "network", "unit": unit, "hidden": hidden, "input_dimension": inputs}
    assert parameter_count(settings) == np.linalg.matrix_rank(jacobian)


def test_a_model_without_a_count_of_parameters_is_not_said_to_be_beside_wilks():
    (section,) = chi_square.sections(Run("", {"sweep": curve("mine.py:wave")}))
    (block,) = section.blocks
    words = [section.title, block.caption, *(text.get_text() for text in block.figure.legends[0].texts)]
    assert not any("Wilks" in text or "χ²" in text for text in words)


def test_rows_of_the_delta_table_can_be_told_apart():
    table = pd.concat([curve("steps", hidden=2, with_generalisation=on) for on in (False, True)])
    assert analysis.delta_table(table)["other"].tolist() == [
        "with_generalisation = False",
        "with_generalisation = True",
    ]
    assert analysis.delta_table(curve("steps", hidden=2, with_generalisation=True))["other"].item() == ""


def test_far_samples_of_two_input_laws_have_two_names():
    table = pd.concat(
        curve(inputs=law, sampler=way, drawn=way)
        for law in ("uniform", "normal")
        for way in ("direct", "far")
    )
    assert len({pair.name for pair in pairs(table)}) == 2


@pytest.mark.parametrize("settings", [{"noise": "bernoulli"}, {"inputs": "normal"}])
def test_the_sinusoids_known_delta_is_claimed_only_for_its_own_design(settings):
    assert not list(own_family.sections(Run("", {"sweep": curve(SINUSOID, **settings)})))


def test_the_sinusoids_name_says_how_it_was_drawn():
    assert subject({"model": SINUSOID, **SIGNAL}).endswith("under an alternative")


def test_a_users_unit_is_named_without_defaults_but_with_a_null_effect():
    usual = {
        "sigma": 1.0,
        "inputs": "uniform",
        "noise": "gaussian",
        "unknown_sigma": False,
        "shrinking": False,
    }
    assert subject({"model": "f", **usual, "effect": 0.0}) == "f"
    null = {"model": "f", **usual, "alternative": "spike", "effect": 0.0}
    assert subject(null) == "f (alternative = spike, effect = 0)"
    assert subject({"model": "f", "sigma": 1.0}) == "f (sigma = 1)"


def test_the_generalisation_error_of_a_users_unit_is_not_their_own_measure():
    table = curve("mine.py:wave", with_generalisation=True).assign(generalisation=2.5, capped=0.0)
    table.attrs["measures"] = ["generalisation", "capped"]
    assert not list(own_measures.sections(Run("", {"sweep": table})))


def test_a_bracket_needs_its_upper_bound():
    with pytest.raises(ValueError, match="no column 'upper'"):
        analysis.bracket(curve())
