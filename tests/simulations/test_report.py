from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import simulations
from analysis.claims.conic import section_5
from analysis.claims.growth import hartigan
from analysis.experiments.slides import section as slides
from analysis.figures import plot_spike, plot_surface
from analysis.growth.fit import fit_growth
from analysis.report import Figure, Paragraph, Table
from analysis.report.blocks import in_claim
from analysis.report.main_line import verdicts as verdict_section
from analysis.report.markdown import to_markdown
from analysis.report.run import Run
from analysis.reporting import DIFFERENCES, build_report
from analysis.verdicts import CAVEAT, Evidence, Verdict
from simulations import illustrations
from simulations.cli.report import report
from simulations.reporting import read_run

REJECTED = (Evidence("A control", "contradicted", "", 60, 0),)
SETTLED = Verdict(
    "slides-theorem-1", "Claim", "", "", (Evidence("A case", "supported", "", 60, 0),), REJECTED
)


def replicates(model, sizes=(100, 1000, 10_000), count=20, **columns):
    n = np.repeat(sizes, count)
    value = np.log(n) + np.random.default_rng(0).exponential(size=len(n))
    return pd.DataFrame({"model": model, "n": n, "value": value, "exact": True, "error": None} | columns)


def tables_of(document):
    return {table.name: table.data for table in document.all(Table)}


def test_the_command_reports_a_sweeps_own_numbers(tmp_path, capsys):
    rows = simulations.sweep(simulations.Study("regular", n=[20, 200], replicates=30), tmp_path / "results")
    report(tmp_path / "results", tmp_path / "report")
    assert str(tmp_path / "report/index.html") in capsys.readouterr().out
    summary = pd.read_csv(tmp_path / "report/tables/summary.csv")
    np.testing.assert_allclose(summary["mean"], rows.groupby("n")["value"].mean())
    rates = pd.read_csv(tmp_path / "report/tables/chi-square.csv")
    np.testing.assert_allclose(rates["aic"], (rows["value"] > 3).groupby(rows["n"]).mean())
    assert f"{summary['mean'][0]:.2f} ± " in (tmp_path / "report/report.md").read_text(encoding="utf-8")


def test_a_folder_without_results_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="holds no results"):
        read_run(tmp_path)
    with pytest.raises(FileNotFoundError, match="is not a folder"):
        read_run(tmp_path / "absent")


def test_failures_are_announced_and_counted_even_when_a_whole_curve_failed():
    working = replicates("interval")
    working.loc[working["n"] == 10_000, ["value", "error"]] = np.nan, "MemoryError"
    table = pd.concat([working, replicates("mine", value=np.nan, error="ValueError: no")], ignore_index=True)
    document = build_report(Run("Title", {"sweep": table}))
    assert document.sections[0].blocks[0].lead == "80 of the replicates failed."
    assert tables_of(document)["summary"]["failures"].tolist() == [0, 0, 20, 20, 20, 20]
    assert tables_of(document)["failures"].groupby("error")["failures"].sum().tolist() == [20, 60]
    assert "nan" not in to_markdown(document).split()


@pytest.mark.parametrize("sizes", [[1], [500]])
def test_a_single_size_is_reported_without_a_growth_law(sizes):
    document = build_report(Run("Title", {"sweep": replicates("interval", sizes)}))
    assert "growth" not in tables_of(document)
    assert tables_of(document)["summary"]["n"].tolist() == sizes


def test_a_run_of_nothing_but_failures_has_tables_and_no_figure():
    document = build_report(Run("Title", {"sweep": replicates("interval", value=np.nan, error="no")}))
    assert not list(document.all(Figure))
    assert tables_of(document)["failures"]["failures"].sum() == 60


def test_the_main_line_has_the_verdicts_and_an_appendix_shows_a_passing_control():
    case, control = (Evidence(name, "supported", "A finding.", 60, 0) for name in ("A case", "A control"))
    verdict = Verdict("theorem-3", "Theorem 3", "The statement.", "The rule.", (case,), (control,))
    tables = {"one-step": replicates("steps", hidden=1)}
    document = build_report(Run("Title", tables, verdicts=[verdict], unjudged=["theorem-4", "theorem-5"]))
    text = to_markdown(document)
    order = [
        "theorem-4, theorem-5",
        "figures/growth.png",
        "| [Theorem 3](appendix-claims.md#theorem-3) | inconclusive |",
        "The control “A control” is not rejected.",
        CAVEAT,
        "Hartigan, J. A. (1985)",
    ]
    assert sorted(order, key=text.index) == order and "The rule." not in text and "Davies" not in text
    appendix = to_markdown(document, document.pages[1])
    assert "The rule." in appendix and "| Control: A control | passes, but must not |" in appendix


def test_a_sweeps_report_is_one_page_that_first_defines_the_symbols_it_uses():
    steps, mine = (
        build_report(Run("Title", {"sweep": rows}))
        for rows in (replicates("steps", [100], hidden=1), replicates("mine", [100], K=2))
    )
    assert len(steps.pages) == 1
    notation = to_markdown(steps).partition("## Overview")[0]
    assert "Lₙ is a model's log likelihood" in notation and "H is the number of hidden units" in notation
    assert "hidden units" not in to_markdown(mine)


def test_a_verdict_has_the_error_rates_of_its_worst_control_and_required_case():
    roles = ["control", "control", "case", "case", "further case"]
    rates = pd.DataFrame({"role": roles, "probability": [0.01, 0.03, 1, 0.9, 0], "runs": 200})
    judged = [SETTLED, replace(SETTLED, claim="other")]
    run = Run("", {}, verdicts=judged, illustrations={"rule-errors": rates.assign(claim=SETTLED.claim)})
    (section,) = verdict_section.sections(run)
    table = section.blocks[1]
    assert table.header[4:6] == ["Type I", "Type II"]
    assert [row[4:6] for row in table.rows] == [["6/200", "20/200"], ["–", "–"]]


def test_the_illustrations_are_of_one_sample_and_agree_with_the_formulas():
    spike, surface = illustrations.spike(seed=3, n=60), illustrations.surface(seed=3, n=60)
    sample, fit = (spike[spike["part"] == part] for part in ("sample", "fit"))
    x, y = sample["x"].to_numpy(), sample["y"].to_numpy()
    output = np.interp(x, fit["x"], fit["y"])
    assert spike["value"].iloc[0] == pytest.approx((y @ y - (y - output) @ (y - output)) / 2)
    xi, h, t, score = surface.loc[
        surface["score"].abs().idxmax(), ["steepness", "half_width", "centre", "score"]
    ]
    bell = np.tanh(xi * (x - t + h)) - np.tanh(xi * (x - t - h))
    assert score == pytest.approx(y @ bell / np.linalg.norm(bell))

    assert any(ax.lines[0].get_xydata().tolist() == [[t, h]] for ax in plot_surface(surface).axes[:3])
    np.testing.assert_array_equal(plot_spike(spike).axes[0].collections[0].get_offsets(), np.c_[x, y])


def section_text(document, title):
    (section,) = (section for section in document.sections if section.title == title)
    return " ".join(f"{block.lead} {block.text}" for block in section.blocks if isinstance(block, Paragraph))


def test_the_abstract_and_the_differences_follow_the_run():
    cases = (
        Evidence("Good", "supported", "Fine.", 60, 0),
        Evidence("Bad", "contradicted", "It falls.", 60, 0),
    )
    verdicts = [
        Verdict("slides-theorem-1", "First", "", "", cases, ()),
        Verdict(
            "slides-theorem-2",
            "Second: it holds",
            "",
            "",
            cases[:1],
            REJECTED,
            correction="a sign",
            refutable=False,
        ),
    ]
    rows = replicates("network", hidden=2, true_units=0)
    document = build_report(Run("Title", {"network": rows}, verdicts=verdicts))
    abstract = section_text(document, "Abstract")
    assert "Of 2 claims, 1 is contradicted and 1 is supported." in abstract
    assert "1 of them in a corrected form" in abstract and f"δ = {fit_growth(rows).delta:.2f} ± " in abstract
    growth = section_text(document, "How the likelihood ratio grows")
    assert f"to {rows['value'].tail(20).mean():.2f} ± " in growth
    assert "“First” is contradicted. “Bad” is contradicted." in section_text(document, "Verdicts")
    assert "Second cannot be contradicted" in section_text(document, "Verdicts")
    assert section_text(document, DIFFERENCES) == "Corrections. Second: a sign."
    assert "## First" in to_markdown(document, document.pages[1])


@pytest.mark.parametrize(("slope", "words"), [(0.3, "still below ½"), (0.5, "does not tell from ½")])
def test_hartigans_coefficient_is_measured_against_a_half(slope, words):
    n = np.repeat(10 ** np.arange(2, 16), 50)
    rows = pd.DataFrame({"n": n, "value": slope * np.log(np.log(n)) + np.resize([-0.1, 0.1], len(n))})
    tables = {"hartigan": rows[n <= 1e6], "hartigan-far": rows[n > 1e6]}
    (found,) = hartigan.CLAIM.differences(Run("", tables), SETTLED)
    assert f"is {slope:.3f} ± " in found.text and words in found.text


@pytest.mark.parametrize(
    ("slope", "free_slope", "words"),
    [(0, 1, "removes at least half"), (1, 1, "does not show"), (0, 0, "no clear growth")],
)
def test_a_constant_penalty_is_said_to_suffice_only_if_it_does(slope, free_slope, words):
    rows = replicates("penalised", hidden=2, true_units=0, at_centre=0.0, count=200)
    held, free = (rows["value"] - (1 - rise) * np.log(rows["n"]) for rise in (slope, free_slope))
    tables = {"penalised": rows.assign(constant_strength=held, unpenalised=free)}
    found, _ = section_5.CLAIM.differences(Run("", tables), SETTLED)
    assert words in found.text


@pytest.mark.parametrize(("loss", "words"), [(5, "better than"), (15, "worse than"), (10, "not clearly")])
def test_the_slides_comparison_says_which_method_won(loss, words):
    values = np.r_[np.full(4, 10), np.full(4, loss)] + np.resize([-1.0, 1.0], 8)
    rows = pd.DataFrame(
        {"model": "slides-pca", "n": 150, "data_seed": 0, "held_components": 0, "value": values}
    )
    rows["method"] = np.repeat(["online", "online-split"], 4)
    run = Run("", {"pca": rows})
    (found,), (section,) = slides.differences(run), slides.sections(run)
    assert f"it is {words}" in found.text and f"splitting is {words}" in section.blocks[2].text
    assert "in 2 of 4 trials (slides: 26 of 30)" in section.blocks[2].text


@pytest.mark.parametrize(("model", "settings"), [("mine", {"cut": 2}), ("regular", {"dimension": 3})])
def test_the_growth_caption_mentions_the_dashed_line_only_if_it_is_drawn(model, settings):
    document = build_report(Run("Title", {"sweep": replicates(model, **settings)}))
    growth = next(figure for figure in document.all(Figure) if figure.name == "growth")
    assert ("dashed line" in growth.caption) == (model == "regular")
    assert ("mine (cut = 2)" in to_markdown(document)) == (model == "mine")


def test_blocks_join_a_claims_section_only_if_it_was_judged():
    run = Run("", {}, verdicts=[SETTLED])
    assert [section.title for section in in_claim(run, SETTLED.claim, [])] == [SETTLED.title]
    assert not list(in_claim(run, "theorem-1", []))
