"""Every version must open tests/data/sweep-format-1 and -2 whole. Never regenerate them or their CSV."""

import json
import shutil
from io import StringIO
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pandas.testing import assert_frame_equal

import analysis
from simulations import Study, models, replay, sweep
from simulations.modelling.far import FarSampled
from simulations.models.regression.interval import Interval
from simulations.storage import store
from simulations.storage.loading import describe, load
from simulations.storage.migration import with_later_settings

FIRST, SECOND = (Path(__file__).parents[2] / "data" / f"sweep-format-{number}" for number in (1, 2))
SEED = 2**127 + 12345
NOISE = "sigma inputs noise unknown_sigma"
SETTINGS_IN_FORMAT_1 = {
    "hartigan": "every_point bound",
    "steps": f"{NOISE} hidden",
    "interval": f"{NOISE} true_units truth",
    "bell": f"{NOISE} true_units truth centres widths sharpness polished upper bound",
    "network": f"{NOISE} true_units truth hidden upper restarts unit input_dimension bound",
}


def run(study, folder):
    return sweep(study, folder, 1, progress=False)


def as_format_1(folder):
    """Rewrite a folder as the versions before far samples wrote it."""
    design = json.loads((folder / "sweep.json").read_text())
    for entry in design["models"].values():
        entry["settings"].pop("sampler", None)
    (folder / "sweep.json").write_text(json.dumps(design | {"format": 1}))
    for path in (folder / "shards").iterdir():
        shard = pq.read_table(path).drop_columns("drawn")
        shard = shard.set_column(1, "n", pa.array(map(int, shard["n"].to_pylist()), pa.int64()))
        pq.write_table(shard.replace_schema_metadata({"seed": design["seed"]}), path)


def extension():
    bell = {"model": "bell", "settings": {"upper": True}, "n": [20, 50], "replicates": 2}
    return Study(parts=[bell, {"model": "interval", "n": [20, 50, 1e100], "replicates": 5}], seed=SEED)


@pytest.mark.parametrize(("folder", "counts"), [(FIRST, (12, 1, 4, 0)), (SECOND, (14, 1, 2, 8))])
def test_every_row_and_column_is_read(folder, counts):
    expected = pd.read_csv(folder.with_suffix(".csv"))
    found = load(folder)
    assert (
        len(found),
        found["error"].count(),
        found["upper"].count(),
        sum(found["drawn"] == "far"),
    ) == counts
    assert_frame_equal(
        pd.read_csv(StringIO(found[expected.columns].to_csv(index=False))), expected, check_exact=True
    )


def test_the_design_is_read():
    design = describe(FIRST)
    assert (design["format"], design["seed"], design["title"]) == (1, SEED, "Format 1: δ log n")
    bell, interval = design["models"]
    assert (bell["model"], bell["settings"]["upper"], interval["law"]) == ("bell", True, "log")
    assert interval["cells"] == [
        {"n": 20, "replicates": 4, "done": 4, "failed": 1, "standard_error": 0.5},
        {"n": 50, "replicates": 4, "done": 4, "failed": 0, "standard_error": 0.5},
    ]


def test_format_2_keeps_every_digit_of_n():
    design = describe(SECOND)
    cells = [(cell["n"], cell["done"], cell["failed"]) for cell in design["models"][1]["cells"]]
    assert (design["format"], cells) == (2, [(20, 4, 0), (2**64 + 1, 4, 0), (10**100, 4, 1)])


def test_format_1_is_extended_and_a_kill_loses_nothing(tmp_path, monkeypatch):
    old, write = load(FIRST), store.write_atomically
    for allowed in (0, 1):  # before the design is replaced, and between that and the first new shard
        folder, written = shutil.copytree(FIRST, tmp_path / str(allowed)), []

        def dying(path, content, written=written, allowed=allowed):
            if len(written) == allowed:
                raise KeyboardInterrupt
            written.append(write(path, content))

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(store, "write_atomically", dying)
            run(extension(), folder)
        assert describe(folder)["format"] == 1 + allowed
        assert_frame_equal(load(folder), old, check_like=True)
        new = run(extension(), folder)
        assert len(new) == 19 and len(analysis.combine([old, new])) == 19
        assert len(list(analysis.curves(analysis.combine([old, new])))) == 2
        for shard in (FIRST / "shards").iterdir():
            assert (folder / "shards" / shard.name).read_bytes() == shard.read_bytes()


@pytest.mark.parametrize("name", SETTINGS_IN_FORMAT_1)
def test_a_setting_gained_since_format_1_is_filled_in(name):
    today = models.build(name, {}).model_dump(mode="json")
    assert with_later_settings(name, {key: today[key] for key in SETTINGS_IN_FORMAT_1[name].split()}) == today


def test_direct_rows_at_a_size_that_is_now_far_are_kept_and_replayed(tmp_path, monkeypatch):
    old = run(Study("interval", n=[50, 20_000], replicates=3), tmp_path)
    as_format_1(tmp_path)
    monkeypatch.setattr(FarSampled, "far_above", 10**4)
    assert Interval().drawn(20_000) == "far"
    new = run(Study("interval", n=[50, 20_000], replicates=4), tmp_path)
    assert new["drawn"].tolist() == ["direct"] * 7 + ["far"]
    for replicate, columns in ((0, ["x", "y"]), (3, ["x", "residual", "fitted"])):
        assert list(replay(tmp_path, n=20_000, replicate=replicate).table()) == columns
    exported = pd.read_csv(StringIO(old.drop(columns=["sampler", "drawn"]).to_csv(index=False)))
    ((_, rows),) = analysis.curves(analysis.combine([exported, new]))
    assert len(rows) == 8


def test_format_1_rows_of_hartigan_say_which_sampler_drew_them(tmp_path):
    table = run(
        Study("hartigan", n=[10_000, 10_001], replicates=1, settings={"every_point": [False, True]}), tmp_path
    )
    as_format_1(tmp_path)
    assert load(tmp_path)["drawn"].tolist() == ["direct", "far", "direct", "direct"]
    assert_frame_equal(load(tmp_path), table, check_like=True)


def test_a_format_1_measure_called_drawn_is_kept(tmp_path):
    run(Study(lambda n, generator, settings: {"value": 1, "other": 2}, n=5, replicates=1), tmp_path)
    as_format_1(tmp_path)
    (path,) = (tmp_path / "shards").iterdir()
    shard = pq.read_table(path)
    pq.write_table(
        shard.rename_columns({"other": "drawn"}).replace_schema_metadata(shard.schema.metadata), path
    )
    assert load(tmp_path).loc[0, ["drawn", "drawn_measure"]].tolist() == ["direct", 2]
