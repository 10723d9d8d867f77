"""The paper's Tables 1 and 2. Nothing here requires one penalty to beat the other."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats
from typer.testing import CliRunner

import simulations
from analysis.experiments.penalties import table as penalties
from analysis.experiments.penalties.table import column
from analysis.report import Figure, Paragraph, Table
from analysis.reporting import build_report
from oracles.neugebauer import printed
from simulations import models
from simulations.cli import app
from simulations.modelling import neugebauer
from simulations.reporting import read_run
from simulations.verifying import verification


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.tuples(*[st.floats(0, 1)] * 3))
def test_the_equations_and_their_inverse(cmy):
    rgb = printed([cmy])
    np.testing.assert_allclose(neugebauer.colour(np.array([cmy])), rgb, atol=1e-14)
    np.testing.assert_allclose(neugebauer.inks(rgb), [cmy], atol=1e-9)


def test_colours_out_of_gamut_have_no_inks():
    assert np.isnan(neugebauer.inks(np.array([[0.0, 0, 0], [1, 1, 1], [0, 1, 0], [0, 0, 1]]))).all()


def test_printable_colours_are_uniform_over_the_gamut():
    generator = np.random.default_rng(0)
    rgb, cmy = neugebauer.printable(3000, generator)
    np.testing.assert_allclose(printed(cmy), rgb, atol=1e-9)
    # The inks then have a density in proportion to the Jacobian's determinant.
    even = generator.uniform(0, 1 - 1e-6, (100_000, 3))
    volume = np.linalg.det(np.stack([printed(even + step) - printed(even) for step in 1e-6 * np.eye(3)], 2))
    assert (abs(cmy.mean(0) - np.average(even, 0, volume)) < 4 * stats.sem(cmy)).all()


@pytest.mark.parametrize("penalty", ["none", "conic", "decay"])
def test_a_fit_has_the_papers_objective_and_its_error_is_the_integral(penalty):
    model, strength = models.build("paper-table-1", {"unit": "steep"}), 3.0 * (penalty != "none")
    sample = model.draw(100, np.random.default_rng(1))
    fit = model.fit(sample, penalty, strength)
    c, a, d, b = fit.theta[0:8:2], fit.theta[1:8:2], fit.theta[8], fit.theta[9:]
    phi = (d**2 - b.sum() ** 2 / 4) / (b @ b) + ((a - 1) ** 2).sum() + c @ c
    squares = ((np.tanh(sample.x * a + c) @ b + d - sample.y[:, 0]) ** 2).sum()
    wanted = squares / 0.02 + strength * (phi if penalty == "conic" else fit.theta @ fit.theta) / 2
    assert fit.objective / 0.01 == pytest.approx(wanted)
    area, _ = integrate.quad(
        lambda x: (np.tanh(a * x + c) @ b + d - np.tanh(3 * x - 1)) ** 2, -(3**0.5), 3**0.5, limit=500
    )
    assert model.error(fit.theta) == pytest.approx(area / 12**0.5, rel=0.02)


def test_colour_samples_have_the_papers_noise():
    model = models.build("paper-table-2", {})
    x, truth = model.noiseless(3000, np.random.default_rng(2))
    assert (model.draw(3000, np.random.default_rng(2)).y - truth).var() == pytest.approx(0.25e-2, rel=0.05)
    np.testing.assert_allclose([x.mean(0), x.std(0) - 1], 0, atol=0.1)


def test_lambda_comes_from_the_pilot_and_differences_are_paired():
    errors = {  # two pilot rows, then three main ones, on which the other lambda is better
        ("none", 0): [9, 9, 10, 20, None],
        ("conic", 1): [1, 1, 9, 17, None],
        ("conic", 10): [2, 2, 0, 0, None],
        ("decay", 1): [2, 2, 0, 0, None],
        ("decay", 10): [1, 1, 8, 18, None],
    }
    rows = {column(name, *fit): values for fit, values in errors.items() for name in penalties.FIGURES}
    rows |= {"model": "paper-table-2", "n": 300, "stage": ["pilot"] * 2 + ["main"] * 3}
    (case,) = penalties.cases(pd.DataFrame(rows | {"value": errors["none", 0]}))
    assert penalties.chosen(case) == {"none": 0, "conic": 1, "decay": 10}
    assert penalties.comparison(case)["mean"].tolist() == [15, 13, 13]
    found = penalties.differences(case)[["mean", "se", "wins", "replicates", "failures"]]
    # The first pair differs by the same amount twice, which gives no error.
    np.testing.assert_allclose(found, [[-2, np.nan, 2, 3, 1], [-2, 1, 2, 3, 1], [0, 1, 1, 3, 1]])


def test_the_report_compares_methods_on_data_that_the_pilot_did_not_see(tmp_path):
    study = simulations.Study("paper-table-1", n=100, replicates=4, settings={"stage": ["pilot", "main"]})
    rows = simulations.sweep(study, tmp_path, 1, progress=False)
    assert rows["value"].nunique() == 8 and rows["value"].equals(rows[column("error", "none", 0)])
    run = read_run(tmp_path)
    assert len(run.curves()) == 2
    report = build_report(run)
    assert [figure.name.split("-")[-1] for figure in report.all(Figure)] == ["errors", "weights"]
    errors, differences, *_ = report.all(Table)
    assert errors.data["mean"].tolist()[3:] == [7.06e-4, 5.55e-4, 6.10e-4]
    assert {"Replicates", "Failed"} <= set(errors.header) & set(differences.header)


def test_the_studies_are_in_the_full_preset_only():
    names = {"paper-table-1", "paper-table-2"}
    assert names <= set(verification.preset_studies("full")) - set(verification.preset_studies("quick"))


@pytest.mark.parametrize("model", ["paper-table-1", "slides-pca", "normal-mixture --set components=2"])
def test_other_values_are_not_called_lower_bounds_on_the_ratio(model, tmp_path):
    flags = ["sweep", *f"--model {model} --n 60 --replicates 2".split(), "--out", str(tmp_path)]
    said = CliRunner().invoke(app, flags).stdout
    assert models.available()[model.split()[0]].summary in said
    report = build_report(read_run(tmp_path))
    said += str([(table.caption, table.rows) for table in report.all(Table)])
    assert not any(words in said for words in ("lower bound", "L_n", "sup Lₙ"))
    leads = [text.lead for text in report.all(Paragraph)]
    assert ("Some cases are not shown." in leads) == (model == "paper-table-1")
