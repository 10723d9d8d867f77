import signal
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

import simulations
from asymptotics.numerics.sizes import size_label
from simulations import models
from simulations.cli import main

COMMAND = Path(sys.executable).with_name("asymptotics")
SMALL = "sweep --out out --n 20,1e2 --replicates 3 --model"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Gives the exit status, which is the message of an error, and what was printed."""
    monkeypatch.chdir(tmp_path)

    def call(line, *more):
        monkeypatch.setattr(sys, "argv", ["asymptotics", *line.split(), *more])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, capsys.readouterr().out

    return call


def test_flags_file_and_python_give_the_same_rows(run):
    status, printed = run(f"{SMALL} steps --seed 4 --set hidden=1,sqrt --set sigma=.5")
    assert status == 0
    assert "s.e." in printed and "12 replicates" in printed
    Path("study.toml").write_text(
        'model = "steps"\nn = [20, 1e2]\nreplicates = 3\n[settings]\nhidden = [1, "sqrt"]\nsigma = 0.5'
    )
    assert run("sweep study.toml --seed 4 --out file --quiet") == (0, "")
    settings = {"hidden": [1, "sqrt"], "sigma": 0.5}
    table = simulations.sweep(
        simulations.Study("steps", n=[20, 100], replicates=3, seed=4, settings=settings), "py"
    )
    assert_frame_equal(simulations.load("out"), table)
    assert_frame_equal(simulations.load("file"), table)


def test_own_truth_as_a_flag(run):
    assert run(f"{SMALL} interval --set", "truth={a = [1, 2], b = [1, 1], c = [0, 0]}")[0] == 0
    assert set(simulations.load("out")["true_units"]) == {2}


def test_a_dry_run_and_a_standard_error_as_flags(run):
    line = "sweep --model interval --n 20 --se 0.1 --out out"
    status, printed = run(f"{line} --dry-run")
    assert status == 0 and "replicates to compute: about" in printed
    assert not Path("out").exists()
    assert run(line)[0] == 0
    assert simulations.load("out")["value"].sem() <= 0.1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{SMALL} stpes", "Did you mean 'steps'"),
        (f"{SMALL} steps --set hiden=2", "Did you mean 'hidden'"),
        (f"{SMALL} steps --set hidden", "NAME=VALUE"),
        (f"{SMALL} steps --workers 0", "workers must be"),
        (f"{SMALL} steps bad.toml", "cannot go with a study file"),
        (f"{SMALL} steps --se 0", "must be a positive number"),
        ("sweep --model steps --n 5 --replicates 1", "Give --out"),
        ("sweep --out out", "Give a study file"),
        ("sweep absent.toml --out out", "absent.toml"),
        ("sweep bad.toml --out out", "bad.toml: Invalid value"),
        ("sweep --model steps --n 5 --replicates 1 --out bad.toml", "is a file"),
    ],
)
def test_mistakes_give_one_line_and_write_nothing(run, line, message):
    Path("bad.toml").write_text("n = ten")
    status, _ = run(line)
    assert message in status and "\n" not in status
    assert not Path("out").exists()


def test_models_lists_every_setting_and_law(run):
    _, printed = run("models")
    for name, kind in models.available().items():
        assert all(
            text in printed
            for text in (name, kind().law.formula, size_label(kind().largest_n), *kind.model_fields)
        )


def test_the_version_is_the_projects(run):
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())["project"]
    assert run("--version") == (0, f"{project['name']} {project['version']}\n")


def test_help_imports_nothing_heavy():
    code = "import sys, simulations.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "pandas", "numba", "pydantic", "matplotlib"} & set(loaded.split())


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_process_keeps_its_rows_and_goes_on(tmp_path, stop):
    (tmp_path / "simulations.py").write_text("raise SystemExit('the user’s own script was imported')")
    line = "sweep --model interval --n 1e5 --replicates 1e6 --workers 1 --out out"
    with subprocess.Popen(
        [COMMAND, *line.split()], cwd=tmp_path, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            while process.poll() is None and not any(tmp_path.glob("out/shards/[!.]*.parquet")):
                time.sleep(0.05)
            process.send_signal(stop)
            said = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    if stop == signal.SIGINT:
        assert process.returncode == 130
        assert "run the same command" in said and "Traceback" not in said
    kept = simulations.load(tmp_path / "out")
    study = simulations.Study("interval", n=1e5, replicates=kept["replicate"].max() + 5)
    resumed = simulations.sweep(study, tmp_path / "out")
    assert_frame_equal(resumed, simulations.sweep(study, tmp_path / "fresh"), check_exact=True)
