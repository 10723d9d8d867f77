import numpy as np
import pandas as pd
import pytest

import simulations
from analysis.claims import CAVEAT, Evidence, Verdict
from analysis.figures import plot_spike, plot_surface
from analysis.report import Figure, Run, Table, build_report
from analysis.report.markdown import to_markdown
from simulations import illustrations
from simulations.cli.report import report
from simulations.reporting import read_run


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


def test_verdicts_come_first_and_a_passing_control_is_shown():
    case, control = (Evidence(name, "supported", "A finding.", 60, 0) for name in ("A case", "A control"))
    verdict = Verdict("theorem-3", "Theorem 3", "The statement.", "The rule.", (case,), (control,))
    document = build_report(Run("Title", {"one-step": replicates("steps", hidden=1)}, verdicts=[verdict]))
    text = to_markdown(document)
    order = [
        "theorem-4, theorem-5",
        "| Theorem 3 | inconclusive |",
        CAVEAT,
        "figures/growth.png",
        "The rule.",
    ]
    assert sorted(order, key=text.index) == order
    assert "| Control: A control | passes, but must not |" in text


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
