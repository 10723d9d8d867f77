import pickle
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import analysis
from asymptotics.suprema.result import Supremum
from simulations import models, sweep
from simulations.runner import Outcome
from simulations.storage.loading import load
from simulations.sweeps.study import Study

COMMAND = Path(sys.executable).with_name("asymptotics")
EXAMPLES = Path(__file__).parents[3] / "examples"
SQUARE = "def f(n, generator, settings):\n    return generator.standard_normal() ** 2 / 2\n"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


def run(model, out="out", replicates=4, **settings):
    return sweep(Study(model, n=[10, 20], replicates=replicates, settings=settings), out, progress=False)


def command(line):
    return subprocess.run([COMMAND, *line.split()], capture_output=True, text=True, timeout=120)


def test_the_example_runs_from_another_folder_and_grows_only_without_trimming():
    assert len((EXAMPLES / "change_point.py").read_text().splitlines()) < 30
    table = sweep(EXAMPLES / "change_point.toml", "out", progress=False)
    assert table["error"].isna().all()
    assert table.loc[table["trim"] == 0.1, "place"].between(0.1, 0.9).all()
    assert len(analysis.growth_table(table)) >= 2
    means = table[table["n"] == 10**5].groupby("trim")["value"].agg(["mean", "sem"])
    assert means.loc[0.0, "mean"] - means.loc[0.1, "mean"] > 4 * np.hypot(*means["sem"])


def test_the_example_is_the_likelihood_ratio():
    model = models.build(f"{EXAMPLES}/change_point.py:change_point", {})
    y = np.random.default_rng(1).standard_normal(40)
    squares = [k * y[:k].var() + (40 - k) * y[k:].var() for k in range(1, 40)]
    found = model.replicate(40, np.random.default_rng(1))
    assert found.value == pytest.approx((40 * y.var() - min(squares)) / 2)


def test_files_named_like_our_packages_run_and_the_report_never_runs_them():
    for name in ("analysis", "simulations"):
        Path(f"{name}.py").write_text(f"import asymptotics\nopen('ran', 'w').close()\n{SQUARE}")
    Path("study.toml").write_text(
        'n = "10..1e4"\nreplicates = 20\n'
        '[[parts]]\nmodel = "analysis.py:f"\n[[parts]]\nmodel = "simulations.py:f"'
    )
    assert command("sweep study.toml --out out").returncode == 0
    Path("ran").unlink()
    assert set(load("out")["model"]) == {"analysis.py:f", "simulations.py:f"}
    assert command("report out").returncode == 0
    assert "simulations.py:f" in Path("out/tables/growth.csv").read_text()
    assert not Path("ran").exists()


def test_a_function_and_its_file_give_the_same_rows_wherever_the_file_is():
    Path("elsewhere").mkdir()
    Path("own_square.py").write_text(SQUARE)
    shutil.copy("own_square.py", "elsewhere")
    table = run("own_square.py:f")
    assert table["value"].nunique() == 8
    assert_frame_equal(run("elsewhere/own_square.py:f", "moved"), table)
    assert_frame_equal(run(__import__("own_square").f, "imported"), table)


def test_resuming_takes_a_harmless_edit_and_refuses_other_values():
    Path("m.py").write_text(SQUARE)
    run("m.py:f")
    Path("m.py").write_text(f"# a comment\n{SQUARE}")
    table = run("m.py:f", replicates=9)
    assert_frame_equal(table, run("m.py:f", "at once", replicates=9))
    for edit in (SQUARE.replace("/ 2", "/ 3"), SQUARE.replace("/ 2", "/ 0")):
        Path("m.py").write_text(edit)
        with pytest.raises(ValueError, match="other values"):
            run("m.py:f", replicates=12)
    assert_frame_equal(load("out"), table)


@pytest.mark.parametrize("edited", [{"value": 1}, {"value": 1, "k": 3}, {"value": 1, "k": 2, "j": 0}])
def test_resuming_refuses_other_measures(edited):
    run(lambda n, generator, settings: {"value": 1, "k": 2})
    with pytest.raises(ValueError, match="other values"):
        run(lambda n, generator, settings: edited, replicates=5)


def test_two_functions_with_one_name_are_not_merged():
    parts = [{"model": lambda n, g, s: 1.0}, {"model": lambda n, g, s: 2.0}]
    with pytest.raises(ValueError, match="Two different functions"):
        Study(parts=parts, n=10, replicates=1)


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (2, (2.0, False, {})),
        ({"value": 2, "exact": True}, (2.0, True, {})),
        (Supremum(2.0, True, None), (2.0, True, {})),
        (np.array(2.0), (2.0, False, {})),
        (Supremum(2.0, False, None), (2.0, False, {})),
        ({"value": Supremum(2.0, False, None), "hit": np.True_}, (2.0, False, {"hit": 1.0})),
        ({"value": np.float32(2), "exact": False, "k": 3}, (2.0, False, {"k": 3.0})),
    ],
)
def test_what_a_function_may_return(result, expected):
    function = partial(lambda result, n, generator, settings: result, result)
    assert models.build(function, {}).replicate(5, None) == Outcome(*expected)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("pass", "must be a number, not None"),
        ("return '3'", "must be a number"),
        ("return generator.random(2)", "must be a number"),
        ("return float('nan')", "the value is nan"),
        ("return {'v': 1}", "has no 'value'"),
        ("return {'value': 1, 'n': 2}", "not 'n'"),
        ("return {'value': 1, 'a': 2}", "not 'a'"),
        ("return {'value': 1, 'exact': 'no'}", "True or False"),
        ("return settings['b']", "m.py, line 2: KeyError: 'b'"),
        ("raise SystemExit(3)", "m.py, line 2: SystemExit"),
    ],
)
def test_a_failed_replicate_records_its_cause(body, message):
    Path("m.py").write_text(f"def f(n, generator, settings):\n    {body}\n")
    table = run("m.py:f", a=1)
    assert table["value"].isna().all()
    assert all(message in error for error in table["error"])


@pytest.mark.parametrize(
    ("source", "name", "message"),
    [
        (SQUARE, "other.py:f", "other.py does not exist"),
        (SQUARE, "m.py", "file.py:function"),
        (SQUARE, "m.py:g", "Unknown function in m.py: 'g'.*Choices: f"),
        ("def f(n): ...", "m.py:f", r"function of \(n, generator, settings\)"),
        ("f = 3", "m.py:f", "must be a function"),
        ("\ndef f(:", "m.py:f", "SyntaxError.*line 2"),
        ("\nimport not_a_module", "m.py:f", "m.py, line 2: ModuleNotFoundError"),
        ("raise SystemExit", "m.py:f", "m.py, line 1: SystemExit"),
        ("import simulations\nsimulations.Study('m.py:f', n=9, replicates=1)", "m.py:f", "__main__"),
    ],
)
def test_a_bad_file_is_refused_before_anything_is_written(source, name, message):
    Path("m.py").write_text(source)
    with pytest.raises(ValueError, match=message):
        run(name)
    assert not Path("out").exists()


def test_a_missing_module_stops_the_command_without_a_traceback():
    Path("m.py").write_text("def f(n, generator, settings):\n    import not_a_module\n")
    done = command("sweep --model m.py:f --n 10 --replicates 3 --out out --quiet")
    assert done.returncode == 1
    assert "m.py, line 2: ModuleNotFoundError" in done.stderr and "Traceback" not in done.stderr


def test_settings_are_plain_data_that_a_function_cannot_spoil():
    table = run(lambda n, generator, settings: settings["name"].pop(), name=[np.array([1, 7])], law="t")
    assert (table["value"] == 7).all() and (table["law"] == "t").all()
    for settings in ({"n": 1}, {"a": object()}, {"a": float("inf")}):
        with pytest.raises(ValueError, match="setting"):
            models.build(lambda n, generator, settings: 0, settings)


def test_a_model_travels_without_its_file():
    Path("own_gone.py").write_text(f"SHIFT = 5\n{SQUARE.rstrip()} + SHIFT\n")
    built = [models.build("own_gone.py:f", {"a": 1}), models.build(__import__("own_gone").f, {"a": 1})]
    sent = pickle.dumps(built)
    Path("own_gone.py").unlink()
    script = (
        "import pickle, sys, numpy\nfor model in pickle.load(sys.stdin.buffer):\n"
        "    print(model.replicate(1, numpy.random.default_rng(0)).value)"
    )
    printed = subprocess.run(
        [sys.executable, "-P", "-c", script], input=sent, capture_output=True, timeout=60
    )
    expected = np.random.default_rng(0).standard_normal() ** 2 / 2 + 5
    assert list(map(float, printed.stdout.split())) == [expected] * 2
