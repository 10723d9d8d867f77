import io
import json
import math

import pandas as pd
import pytest
from typer.testing import CliRunner

import simulations
from analysis.claims import all_claims
from analysis.claims.growth.rules import at_most_log, diverges, grows_like_log
from analysis.comparisons import compare_law
from analysis.growth.fit import fit_growth
from asymptotics.laws import IntervalLimit, IntervalScan
from simulations import reporting
from simulations.cli import app
from simulations.verifying import coverage, error_rates, verification
from simulations.verifying.resampling import LEAST_FACTOR

# Model, settings, sizes, replicates, the law, and whether it passes the rules of Theorems 3, 4 and 5.
REAL = {
    "regular": ("regular", {}, "1e1..1e4", "1000..200", "constant", [False, False, None]),
    "one step": (
        "steps",
        {"hidden": 1},
        "1e1..1e5",
        [4000, 4000, 4000, 2000, 300],
        "loglog",
        [True, False, True],
    ),
    "hartigan": (
        "hartigan",
        {},
        "1e1..1e5",
        [15000, 15000, 15000, 5000, 1000],
        "loglog",
        [None, False, None],
    ),
    "interval": ("interval", {}, "1e2..1e5", [8000, 8000, 4000, 600], "log", [True, True, True]),
    "sqrt steps": ("steps", {"hidden": "sqrt"}, "1e2..3e3:4", 15, "power", [None, True, False]),
}


@pytest.mark.parametrize("name", REAL)
def test_laws_and_rules_on_real_sweeps(name, tmp_path):
    model, settings, n, replicates, law, passes = REAL[name]
    study = simulations.Study(model, settings=settings, n=n, replicates=replicates, seed=7)
    table = simulations.sweep(study, tmp_path, progress=False)
    assert fit_growth(table).law == law
    for rule, expected in zip((diverges, grows_like_log, at_most_log), passes, strict=True):
        if expected is not None:
            assert (rule(name, table).outcome == "supported") == expected


def test_the_finite_law_is_nearer_than_the_limit(tmp_path):
    table = simulations.sweep(simulations.Study("interval", n=100, replicates=5000), tmp_path, progress=False)
    finite, limit = (
        compare_law(table, lambda value, n, law=law: law(n).cdf(value))["distance"].item()
        for law in (IntervalScan, IntervalLimit)
    )
    assert finite < limit


@pytest.mark.parametrize("preset", verification.PRESETS)
def test_every_claim_has_its_studies(preset):
    studies = verification.preset_studies(preset, seed=5)
    assert {name for claim in all_claims() for name in claim.studies} <= set(studies)
    assert {study.seed for study in studies.values()} == {5}


def test_the_full_preset_is_large_enough_to_resample_the_quick_one():
    quick, full = map(verification.preset_studies, ("quick", "full"))
    for name, study in quick.items():
        counts = {(cell.model.key, cell.n): cell.replicates for cell in full[name].cells}
        for model, n, replicates, _ in study.cells:
            assert counts.get((model.key, n), math.inf) >= LEAST_FACTOR * replicates, (name, n)


def draw_coarsely(block):
    block.figure.set_layout_engine("none")
    block.figure.savefig(io.BytesIO(), format="raw", dpi=20)
    return b"", b""


def test_verify_writes_verdicts_and_resumes(tmp_path, monkeypatch):
    """On studies cut far too short, which must not be enough for any verdict."""
    studies = verification.preset_studies("quick")
    for study in studies.values():
        largest = max(1000, study.cells[0].n)
        study.cells = tuple(cell._replace(replicates=3) for cell in study.cells if cell.n <= largest)
    monkeypatch.setattr(verification, "preset_studies", lambda preset, seed: studies)
    # These take most of a report's time, and have tests of their own.
    monkeypatch.setattr("analysis.report.files._images", draw_coarsely)
    monkeypatch.setattr(coverage, "DESIGNS", [(coverage.DESIGNS[0][0], 20)])
    monkeypatch.setattr(error_rates, "RUNS", 5)
    command = ["verify", "--out", str(tmp_path)]
    result = CliRunner().invoke(app, command, catch_exceptions=False)
    assert "Compiling" in result.stderr and "not proof" in result.stdout
    assert str(tmp_path / "index.html") in result.stdout and (tmp_path / "index.html").is_file()
    for table in (tmp_path / "tables").glob("*.csv"):
        header = set(table.read_text(encoding="utf-8").partition("\n")[0].lower().split(","))
        counted = "replicates" in header and header & {"failed", "failures", "failed replicates"}
        assert counted or header & {"runs", "repeats"} or table.name.startswith("design-"), table.name
    main_line = (tmp_path / "report.md").read_text(encoding="utf-8")
    assert len(main_line.replace("|", "").split()) <= 2300
    entries = json.loads((tmp_path / "verdicts.json").read_text())
    assert {entry["claim"]: entry["verdict"] for entry in entries}.items() >= {
        f"theorem-{number}": "inconclusive" for number in (3, 4, 5)
    }.items()

    shards, first = sorted(tmp_path.rglob("*.parquet")), reporting.read_run(tmp_path).tables
    again = verification.simulate(studies, tmp_path)
    assert sorted(tmp_path.rglob("*.parquet")) == shards
    pd.testing.assert_frame_equal(again["bell"], first["bell"])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("verify.json", '{"preset": "full", "seed": "0"}', "holds the full preset with seed 0"),
        ("verify.json", '{"preset": "quick", "seed": "4"}', "with seed 4"),
        ("verify.json", "[]", "does not describe a run"),
        ("verdicts.json", "mine", "verify did not write"),
        ("sweep.json", "{}", "verify did not write"),
        ("index.html", "mine", "no earlier report wrote"),
    ],
)
def test_a_folder_that_holds_something_else_is_left_alone(name, content, cause, tmp_path):
    (tmp_path / name).write_text(content)
    assert cause in str(CliRunner().invoke(app, ["verify", "--out", str(tmp_path)]).exception)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: content}


@pytest.mark.parametrize("name", ["figures/growth.png", "tables/growth.csv", "appendix-claims.md"])
def test_a_file_in_the_way_of_the_report_is_refused_before_any_work(name, tmp_path):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    assert f"already holds {name}" in str(
        CliRunner().invoke(app, ["verify", "--out", str(tmp_path)]).exception
    )
    assert sorted(tmp_path.rglob("*")) == before


def test_a_misspelt_preset_gets_a_suggestion(tmp_path):
    error = CliRunner().invoke(app, ["verify", "--preset", "quik", "--out", str(tmp_path)]).exception
    assert isinstance(error, ValueError) and "quick" in str(error)
    assert not list(tmp_path.iterdir())
