"""Names, values and encodings that must not cost a finished sweep its answer."""

import io
import math
import sys
from pathlib import Path

import pytest

import analysis
from analysis.figures.series import split
from analysis.selection.page import check_out
from analysis.tables import is_exact
from simulations import Study, sweep
from simulations.cli import main
from simulations.cli.summary import summary


def run(function, out, **design):
    study = Study(function, **{"n": [10, 100, 1000], "replicates": 8} | design)
    table = sweep(study, out, 1, progress=False)
    return table, [line.split() for line in summary(table, study).splitlines()[1:]]


@pytest.mark.parametrize("name", ["mean", "se", "failed", "replicates", "delta", "slope"])
def test_a_setting_may_be_named_like_a_summary(name, tmp_path):
    table, lines = run(lambda n, g, settings: g.random(), tmp_path, settings={name: [5, 7]})
    assert [line[1:5] for line in lines] == [[a, n, "8", "0"] for a in "57" for n in ("10", "100", "1000")]
    assert float(lines[0][5]) == pytest.approx(table["value"][:8].mean(), abs=1e-3)
    for summarise in (analysis.means, analysis.growth_table, analysis.local_slopes):
        found = summarise(table)
        assert found.columns[1] in (name, f"{name}_setting") and set(found.iloc[:, 1]) == {5, 7}


def test_huge_values_are_summarised_and_their_analysis_says_what_to_do(tmp_path):
    design = {"standard_error": 1e99, "replicates": 110, "n": 10}
    table, (line,) = run(lambda n, g, settings: 1e200 * g.random(), tmp_path, **design)
    scaled = table["value"] / 1e200
    assert [float(text) / 1e200 for text in line[4:6]] == pytest.approx([scaled.mean(), scaled.sem()], 1e-4)
    with pytest.raises(ValueError, match="divide it by a constant"):
        analysis.means(table)


def test_an_infinite_measure_is_stored_and_left_out_of_figures(tmp_path):
    for _ in range(2):
        table, _ = run(lambda n, g, settings: {"value": g.random(), "upper": math.inf}, tmp_path)
    assert (table["upper"] == math.inf).all() and not split(table)[0].has("upper")


def test_a_failure_does_not_make_exact_values_a_lower_bound(tmp_path):
    table, lines = run(lambda n, g, s: {"value": math.log(g.random() - 0.2), "exact": True}, tmp_path)
    assert table["error"].count() and is_exact(table)
    assert {line[-1] for line in lines} == {"exact"}


def test_select_keeps_out_of_a_sweep_and_of_another_report(tmp_path):
    run(lambda n, g, settings: g.random(), tmp_path / "sweep")
    with pytest.raises(FileExistsError, match="holds a sweep"):
        check_out(tmp_path / "sweep")
    Path(tmp_path, ".report-files").write_text("index.html\n")
    Path(tmp_path, "index.html").write_text("<title>Sweep of steps</title>")
    with pytest.raises(FileExistsError, match="not an earlier page"):
        check_out(tmp_path)
    Path(tmp_path, "index.html").write_text("<title>How many units do the data need?</title>")
    check_out(tmp_path)


@pytest.mark.parametrize("encoding", ["cp1252", "cp437"])
def test_output_in_an_encoding_without_greek(encoding, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(printed := io.BytesIO(), encoding))
    monkeypatch.setattr(sys, "argv", ["asymptotics", "models"])
    with pytest.raises(SystemExit) as stop:
        main()
    print("γ Lₙ −1 表", flush=True)
    text = printed.getvalue().decode(encoding)
    assert stop.value.code == 0 and "interval" in text and text.endswith("gamma L_n -1 \\u8868\n")
