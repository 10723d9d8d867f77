"""Replaying a stored replicate, from Python and from the command line."""

import json
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import simulations
from asymptotics.networks.tanh import Network
from asymptotics.suprema.result import Supremum
from simulations import models
from simulations.cli import app
from simulations.models.regression.regular import Regular
from simulations.sweeps.replay import rebuilding


def swept(folder, model=None, n=50, **study):
    return simulations.sweep(simulations.Study(model, n=n, replicates=4, **study), folder, 1, progress=False)


def command(*words):
    return CliRunner().invoke(app, ["replay", *map(str, words)])


def legend(replay):
    return [text.get_text() for text in replay.plot().legends[0].texts]


@pytest.mark.parametrize("name", sorted(models.available().keys() - {"synthetic"}))  # it has no sample
def test_every_model_replays(name, tmp_path):
    table = swept(tmp_path / "sweep", name, seed=2**127 + 1)
    replay = simulations.replay(tmp_path / "sweep", n=50, replicate=2)
    assert replay.value == pytest.approx(table["value"][2], abs=1e-6)
    assert replay.witness is not None
    assert ("≥" in str(replay)) == (replay.model.is_supremum and not replay.exact)
    assert json.loads(json.dumps(replay.to_json()))["seed"] == str(2**127 + 1)
    if "score" in replay.table():  # the model draws a score process, not observations
        best = replay.table().set_index("score").eq(replay.witness).all(axis=1).idxmax()
        assert best**2 / 2 == pytest.approx(replay.value) or best < 0 == replay.value
        assert legend(replay) == ["scores", "witness"] and "sup L" not in str(replay)
    else:
        assert len(replay.table()) >= 50 and "observations" in legend(replay)


def test_the_files_alone_give_the_stored_value(tmp_path):
    table = swept(tmp_path / "s", "bell", settings={"true_units": [0, 1], "upper": True})
    words = tmp_path / "s", "--n", "5e1", "--replicate", 3, "--set", "true_units=0", "--out", tmp_path / "out"
    assert "as stored" in command(*words).stdout
    x, y = np.loadtxt(tmp_path / "out/sample.csv", delimiter=",", skiprows=1).T
    saved = json.loads((tmp_path / "out/witness.json").read_text())
    a, b, c, d = (np.array(saved["witness"][name]) for name in "abcd")
    fitted = np.tanh(np.outer(x, a) + c) @ b + d
    assert (y @ y - (y - fitted) @ (y - fitted)) / 2 == pytest.approx(table["value"][3])
    assert saved["measures"] == {"upper": pytest.approx(table["upper"][3])}
    assert (tmp_path / "out/plot.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("name", ["sample.csv", "witness.json", "plot.png"])
def test_nothing_is_overwritten(name, tmp_path):
    swept(tmp_path / "s", "regular")
    (tmp_path / name).write_text("mine")
    assert "exists" in str(command(tmp_path / "s", "--n", 50, "--replicate", 0, "--out", tmp_path).exception)
    with pytest.raises(ValueError, match="exists"):
        simulations.replay(tmp_path / "s", n=50, replicate=0).save(tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.glob("*.*")} == {name: "mine"}


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"model": None, "settings": {}}, r"Say which.*steps \(hidden = 1\); steps \(hidden = 2\); regular"),
        ({"model": "step"}, "Did you mean 'steps'"),
        ({"settings": {"hidden": 3}}, "No model has"),
        ({"settings": {"hiden": 2}}, "Did you mean 'hidden'"),
        ({"n": "many"}, "run at n = 50, not at many"),
        ({"n": 50.5}, "not at 50.5"),
        ({"replicate": -1}, "numbered 0 to 3"),
    ],
)
def test_a_replicate_that_is_not_there_is_explained(asked, cause, tmp_path):
    swept(tmp_path, parts=[{"model": "steps", "settings": {"hidden": [1, 2]}}, {"model": "regular"}])
    usual = {"n": 50, "replicate": 0, "model": "steps", "settings": {"hidden": 2}}
    assert simulations.replay(tmp_path, **usual).model.hidden == 2
    with pytest.raises(ValueError, match=cause):
        simulations.replay(tmp_path, **usual | asked)


def test_changed_code_is_caught(tmp_path, monkeypatch):
    swept(tmp_path, "regular")
    monkeypatch.setattr(Regular, "search", lambda self, sample: Supremum(99.0, True, None))
    with pytest.raises(ValueError, match="now has 99"):
        simulations.replay(tmp_path, n=50, replicate=0)
    monkeypatch.setattr(Regular, "search", lambda self, sample: 1 / 0)
    with pytest.raises(ValueError, match="gave a value and now gives ZeroDivisionError"):
        simulations.replay(tmp_path, n=50, replicate=0)


def test_a_failure_replays_to_its_error_and_sample(tmp_path, monkeypatch):
    monkeypatch.setattr(Regular, "search", lambda self, sample: 1 / 0)
    table = swept(tmp_path / "s", "regular")
    result = command(tmp_path / "s", "--n", 50, "--replicate", 1, "--out", tmp_path)
    assert f"fails again: {table['error'][1]}" in result.stdout
    assert pd.read_csv(tmp_path / "sample.csv").shape == (50, 2)
    monkeypatch.undo()
    with pytest.raises(ValueError, match="now gives a value"):
        simulations.replay(tmp_path / "s", n=50, replicate=1)


def test_a_large_sample_gives_a_window_of_the_whole(tmp_path, monkeypatch):
    swept(tmp_path, "interval", n=5000)
    whole = simulations.replay(tmp_path, n=5000, replicate=0)
    monkeypatch.setattr(rebuilding, "LARGEST_WHOLE", 100)
    window = simulations.replay(tmp_path, n=5000, replicate=0).table()
    assert len(window) < 5000
    np.testing.assert_allclose(window["residual"], whole.sample.y[window["row"]])
    np.testing.assert_allclose(window["fitted"], whole.witness(whole.sample.x)[window["row"]], atol=1e-6)


def test_noise_lost_in_the_truth_and_a_compressed_sample(tmp_path):
    swept(tmp_path / "a", "interval", settings={"sigma": 1e-30, "true_units": 1})
    assert "residual" in simulations.replay(tmp_path / "a", n=50, replicate=0).table()
    swept(tmp_path / "b", "hartigan", n=1e15)
    replay = simulations.replay(tmp_path / "b", n=1e15, replicate=0)
    assert replay.table()["counts"].sum() == 1e15 and "witness" in legend(replay)


def test_an_own_model_runs_only_when_it_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(
        "def top(n, generator, settings):\n    return generator.random(n).max()\n"
    )
    table = swept("s", "mine.py:top")
    assert "give your own model" in str(command("s", "--n", 50, "--replicate", 1).exception)
    assert command("s", "--n", 50, "--replicate", 1, "--model", "mine.py:top").exit_code == 0
    assert {path.name for path in (tmp_path / "replay-50-1").iterdir()} == {"witness.json", "plot.png"}
    assert json.loads((tmp_path / "replay-50-1/witness.json").read_text())["value"] == table["value"][1]


def test_an_own_function_keeps_its_witness(tmp_path):
    def top(n, generator, settings):
        z = generator.random(n)
        return Supremum(z.max(), True, {"height": z.max()})

    swept(tmp_path, top)
    replay = simulations.replay(tmp_path, n=50, replicate=1, model=top)
    assert replay.to_json()["witness"] == {"height": replay.stored}


class Labelled(NamedTuple):
    x: np.ndarray
    y: np.ndarray


@pytest.mark.parametrize(
    ("sample", "witness", "columns", "shown"),
    [
        (
            Labelled(np.eye(3), np.array([0, 1, 1])),
            Network(np.eye(3)[:1], 1, 0),
            "x1 x2 x3 y",
            "y = fitted value",
        ),
        (Labelled(np.arange(3.0), np.array([True, False, True])), Network(1, 1, 0), "x y", "witness"),
        (np.arange(9.0), (0.5, 0.4), "z", "observations"),
        (object(), object(), "", "this replicate"),
    ],
)
def test_other_kinds_of_sample(sample, witness, columns, shown, tmp_path, monkeypatch):
    monkeypatch.setattr(Regular, "draw", lambda self, n, generator: sample)
    monkeypatch.setattr(Regular, "search", lambda self, sample: Supremum(1.0, True, witness))
    swept(tmp_path, "regular")
    replay = simulations.replay(tmp_path, n=50, replicate=0)
    assert list(replay.table()) == columns.split() and shown in legend(replay)
    assert json.dumps(replay.to_json()["witness"]) != "null"
