import numpy as np
import pandas as pd
import pytest

import simulations
from analysis.experiments.slides.table import METHODS, cases, comparison
from analysis.report import Figure, Paragraph, Table
from analysis.reporting import build_report
from simulations import models
from simulations.modelling.trials import slides_data
from simulations.models.experiments.slides import SlidesPca
from simulations.reporting import read_run
from simulations.verifying import verification


def swept(folder, model, n, methods, replicates=3):
    study = simulations.Study(model, n=n, replicates=replicates, settings={"method": methods})
    return simulations.sweep(study, folder, 1, progress=False)


@pytest.mark.parametrize("name", ["slides-gaussian", "slides-pca", "slides-image"])
def test_trials_share_the_data_but_not_the_start(name):
    first, *others = (
        models.build(name, {"method": method}).draw(100, np.random.default_rng(seed))
        for seed, method in enumerate(METHODS)
    )
    assert all(np.array_equal(first.x, other.x) and first.start != other.start for other in others)
    assert name in verification.preset_studies("full") and name not in verification.preset_studies("quick")


@pytest.mark.parametrize("method", METHODS)
def test_the_value_is_the_loss_of_eight_components(method):
    model = models.build("slides-pca", {"method": method})
    found = model.replicate(150, np.random.default_rng(0))
    trial = found.sample
    assert found.witness.loadings.shape == (8, 3, 1)
    assert found.value == pytest.approx(-found.witness.evaluate(trial.x)[0].sum())


def test_blocks_are_squares_of_the_photograph():
    image = slides_data.photograph()
    rows = slides_data.blocks(image)
    assert rows.shape == (400, 64)
    np.testing.assert_array_equal(rows[23], image[8:16, 24:32].ravel())
    np.testing.assert_array_equal(slides_data.assembled(rows), image)


def test_the_image_error_follows_the_slides_formula():
    model = models.build("slides-image", {})
    found = model.replicate(400, np.random.default_rng(0))
    trial, error = found.sample, 0.0
    means, loadings = found.witness.means, found.witness.loadings
    for block in trial.x:
        k = min(range(10), key=lambda j: np.linalg.norm(block - means[j]))
        fitted = loadings[k] @ np.linalg.lstsq(loadings[k], block - means[k], rcond=1e-6)[0]
        error += ((means[k] + fitted - block) ** 2).sum()
    assert found.value == pytest.approx(error)


def test_the_comparison_counts_failures_and_trials_at_the_best():
    fixed = {"model": "slides-pca", "method": "em", "data_seed": 0, "n": 150}
    (case,) = cases(pd.DataFrame(fixed | {"value": [5, 5.02, 8, None], "held_components": [0, 0, 2, None]}))
    ours, *slides = comparison(case).to_dict("records")
    wanted = {"best": -5, "worst": -8, "at_best": 2, "held": 1, "replicates": 4, "failures": 1}
    assert wanted.items() <= ours.items() and ours["mean"] == pytest.approx(-18.02 / 3)
    assert [row["data"] for row in slides] == ["slides"] * 2


@pytest.mark.parametrize(("name", "n"), [("slides-gaussian", 80), ("slides-image", 50)])
def test_the_report_shows_the_median_trial(name, n, tmp_path):
    rows = swept(tmp_path, name, n, ["em"])
    run = read_run(tmp_path)
    (fits,) = run.illustrations.values()
    assert fits["value"].iloc[0] == pytest.approx(rows["value"].median())
    if name == "slides-image":
        assert ((fits["coded"] - fits["original"]) ** 2).sum() == pytest.approx(rows["value"].median())
    report = build_report(run)
    assert [figure.name.split("-")[-1] for figure in report.all(Figure)] == ["trials", "fits"]
    assert {"Replicates", "Failed"} <= set(next(report.all(Table)).header)


def test_results_still_open_when_the_fits_have_changed(tmp_path, monkeypatch):
    swept(tmp_path, "slides-pca", 60, ["em", "online"])
    monkeypatch.setattr(SlidesPca, "size", 3)
    assert "Some fits are not shown." in [
        text.lead for text in build_report(read_run(tmp_path)).all(Paragraph)
    ]


@pytest.mark.parametrize(("name", "n"), [("slides-pca", 31), ("slides-image", 401)])
def test_sizes_out_of_reach_are_refused(name, n):
    with pytest.raises(ValueError, match="n must be at"):
        simulations.Study(name, n=n, replicates=1)
