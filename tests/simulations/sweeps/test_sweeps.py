import errno
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from pandas.testing import assert_frame_equal

from simulations import runner, sweep
from simulations.models.regression.interval import Interval
from simulations.models.regression.steps import Steps
from simulations.runner import Outcome
from simulations.runner.streams import stream, stream_key
from simulations.storage import store
from simulations.storage.loading import describe, load
from simulations.sweeps.study import Study

RECHECKED = 6  # three stored rows at each of two n


def study(model="interval", **changes):
    return Study(model, **{"n": [20, 50], "replicates": 40, "seed": 1} | changes)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def stored_count(folder):
    return sum(pq.read_metadata(path).num_rows for path in folder.glob("shards/*.parquet"))


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return sweep(study(), tmp_path_factory.mktemp("whole"), workers=1)


@pytest.fixture
def calls(monkeypatch):
    made, original = [], Interval.replicate
    monkeypatch.setattr(Interval, "replicate", lambda *args: made.append(1) or original(*args))
    return made


def test_rows_depend_on_neither_workers_chunks_nor_order(whole, tmp_path, monkeypatch):
    before = np.random.get_state()  # noqa: NPY002
    monkeypatch.setattr(runner, "CHUNK_SECONDS", 0.0)
    assert_frame_equal(sweep(study(n=[50, 20]), tmp_path, workers=3), whole, check_exact=True)
    assert_frame_equal(load(tmp_path), whole, check_exact=True)
    np.testing.assert_equal(np.random.get_state(), before)  # noqa: NPY002
    assert whole["value"].is_unique


def test_extending_equals_asking_at_the_start(whole, tmp_path):
    first = sweep(study(n=50, replicates=10), tmp_path)
    assert_frame_equal(sweep(study(), tmp_path), whole, check_exact=True)
    assert stored_count(tmp_path) == len(whole)
    assert_frame_equal(sweep(study(n=50, replicates=10), tmp_path), first, check_exact=True)
    assert_frame_equal(load(tmp_path), whole, check_exact=True)


def test_table_and_description_of_several_models(tmp_path):
    parts = [
        {"model": "steps", "settings": {"hidden": [1, "sqrt"]}},
        {"model": "bell", "settings": {"upper": True, "truth": {"a": [2], "b": [1], "c": [0]}}},
    ]
    table = sweep(study(parts=parts, n=20, replicates=2, title="Ünïcode"), tmp_path)
    assert list(table.columns[-7:]) == ["n", "replicate", "value", "exact", "error", "drawn", "upper"]
    assert table["hidden"].tolist() == [1, 1, "sqrt", "sqrt", None, None]
    assert table["true_units"].tolist() == [pd.NA] * 4 + [1, 1]
    assert table["exact"].tolist() == [True] * 4 + [False] * 2
    assert table["upper"].notna().tolist() == table["with_upper"].notna().tolist() == [False] * 4 + [True] * 2
    assert json.loads(table["truth"].iloc[-1])["a"] == [2]
    found = json.loads(json.dumps(describe(tmp_path)))
    assert (found["title"], found["seed"], found["versions"]["numpy"]) == ("Ünïcode", 1, np.__version__)
    assert [model["law"] for model in found["models"]] == ["loglog", "power", "log"]
    assert found["models"][0]["cells"] == [{"n": 20, "replicates": 2, "done": 2, "failed": 0}]


def test_a_128_bit_seed_is_kept_and_replays(tmp_path):
    table = sweep(study(seed=2**127 + 1), tmp_path)
    seed = describe(tmp_path)["seed"]
    assert seed == 2**127 + 1
    assert Interval().replicate(20, stream(stream_key(seed, "interval{}", 20), 7)).value == table["value"][7]


@pytest.mark.parametrize("damage", ["truncated", "empty", "one bit"])
def test_only_a_damaged_shard_is_redone(whole, tmp_path, calls, caplog, damage):
    sweep(study(replicates=10), tmp_path)
    (shard,) = tmp_path.glob("shards/*")
    sweep(study(), tmp_path)
    content = bytearray(shard.read_bytes())
    values = pq.read_metadata(shard).row_group(0).column(store.SCHEMA.names.index("value"))
    content[values.data_page_offset + values.total_compressed_size - 5] ^= 1
    shard.write_bytes(content[: {"truncated": 500, "empty": 0, "one bit": None}[damage]])
    assert len(load(tmp_path)) == 60
    assert "damaged" in caplog.text
    calls.clear()
    assert_frame_equal(sweep(study(), tmp_path), whole, check_exact=True)
    assert len(calls) == 20 + RECHECKED
    assert shard.with_suffix(".damaged").exists()


def test_a_full_disk_loses_no_saved_row(whole, tmp_path, monkeypatch):
    writes = []

    def fill_up(descriptor):
        writes.append(descriptor)
        if len(writes) > 4:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(store, "FLUSH_SECONDS", 0.0)
        patch.setattr(os, "fsync", fill_up)
        with pytest.raises(OSError, match=r"No space.*parquet"):
            sweep(study(), tmp_path, workers=1)
    assert 0 < len(load(tmp_path)) < len(whole)
    assert_frame_equal(sweep(study(), tmp_path), whole, check_exact=True)
    assert stored_count(tmp_path) == len(whole)


def test_frequent_saves_make_few_files(whole, tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "CHUNK_SECONDS", 0.0)
    monkeypatch.setattr(store, "FLUSH_SECONDS", 0.0)
    monkeypatch.setattr(store, "SHARD_ROWS", 30)
    assert_frame_equal(sweep(study(), tmp_path), whole, check_exact=True)
    assert len(list(tmp_path.glob("shards/*"))) == 3


def test_two_runs_on_one_folder(whole, tmp_path):
    with ThreadPoolExecutor(2) as starter, ThreadPoolExecutor(2) as pool:
        runs = [starter.submit(sweep, study(), tmp_path, 2, progress=False, executor=pool) for _ in range(2)]
        for run in runs:
            assert_frame_equal(run.result(), whole, check_exact=True)
    assert stored_count(tmp_path) == len(whole)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"seed": 2}, "its seed is 1, not 2"),
        ({"model": "steps"}, "it has interval, but this study has steps"),
        ({"settings": {"sigma": 2}}, r"interval \(sigma = 2.0\)"),
    ],
)
def test_another_study_is_refused(tmp_path, changes, message):
    sweep(study(), tmp_path)
    before = contents(tmp_path)
    with pytest.raises(ValueError, match=message):
        sweep(study(**changes), tmp_path)
    assert contents(tmp_path) == before


def test_code_that_computes_other_values_is_refused(tmp_path, monkeypatch):
    sweep(study(), tmp_path)
    before, original = contents(tmp_path), Interval.replicate

    def changed(self, n, generator):
        return Outcome(original(self, n, generator).value + 1e-3 * (n == 50), True, {})

    monkeypatch.setattr(Interval, "replicate", changed)
    with pytest.raises(ValueError, match="computes other values: interval at n = 50"):
        sweep(study(replicates=50), tmp_path)
    assert contents(tmp_path) == before


def test_a_shard_copied_from_another_seed_is_refused(tmp_path):
    sweep(study(), tmp_path / "one")
    sweep(study(seed=2), tmp_path / "two")
    shutil.copytree(tmp_path / "two/shards", tmp_path / "one/shards", dirs_exist_ok=True)
    with pytest.raises(ValueError, match="another seed"):
        load(tmp_path / "one")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("thesis.tex", "", "holds thesis.tex"),
        ("sweep.json", "{", "damaged"),
        ("sweep.json", "[]", "does not describe a sweep"),
        ("sweep.json", '{"format": 3}', "has format 3"),
    ],
)
def test_a_foreign_folder_is_left_alone(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(ValueError, match=message):
        sweep(study(), tmp_path)
    assert contents(tmp_path) == {tmp_path / name: text.encode()}


def test_failures_are_recorded_and_never_redrawn(tmp_path, monkeypatch, caplog):
    def fragile(self, n, generator):
        if (value := generator.random()) > 0.7:
            raise RuntimeError("too hard")
        return Outcome(value, True, {})

    monkeypatch.setattr(Steps, "replicate", fragile)
    table = sweep(study("steps", n=20), tmp_path)
    fails = [stream(stream_key(1, "steps{}", 20), replicate).random() > 0.7 for replicate in range(40)]
    assert table["value"].isna().tolist() == (table["error"] == "RuntimeError: too hard").tolist() == fails
    assert describe(tmp_path)["models"][0]["cells"][0]["failed"] == sum(fails) > 0
    assert f"{sum(fails)} of 40 replicates failed" in caplog.text
    before = contents(tmp_path)
    assert_frame_equal(sweep(study("steps", n=20), tmp_path), table)
    assert contents(tmp_path) == before


def test_a_sweep_that_stopped_before_its_first_row_still_opens(tmp_path, monkeypatch):
    monkeypatch.setattr(Interval, "replicate", lambda *args: np.empty(2**58))
    with pytest.raises(MemoryError):
        sweep(study(), tmp_path)
    assert load(tmp_path).empty
    assert describe(tmp_path)["models"][0]["cells"][0]["done"] == 0
