import numpy as np
import pandas as pd
import pytest

import simulations
from analysis.report.sections import own_measures
from simulations import reporting
from simulations.reporting import combining, read_file_run, read_run, read_several


def mine(n, generator, settings):
    return {"value": generator.random(), "width": generator.random() / n}


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    root = tmp_path_factory.mktemp("sweeps")
    for name, seed, count in (("short", 0, 6), ("long", 0, 10), ("other", 1, 5)):
        study = simulations.Study(mine, n=[10, 100], replicates=count, seed=seed)
        simulations.sweep(study, root / name, 1, progress=False)
    return root


def measures(run):
    (section,) = own_measures.sections(run)
    return section.blocks[0].figure.axes[0], section.blocks[-1].data


def test_folders_and_a_csv_copy_count_each_replicate_once(folders):
    simulations.load(folders / "long").to_csv(folders / "copy.csv", index=False)
    run = read_several([folders / name for name in ("short", "long", "other", "short", "copy.csv")])
    rows = pd.concat([simulations.load(folders / name) for name in ("long", "other")])
    assert sorted(run.tables["sweep"]["value"]) == sorted(rows["value"])
    assert [cell["done"] for cell in run.designs["sweep"]["models"][0]["cells"]] == [15, 15]
    ax, data = measures(run)
    widths = rows.groupby("n")["width"]
    np.testing.assert_allclose(data[["mean", "se"]], widths.agg(["mean", "sem"]))
    np.testing.assert_allclose(ax.lines[0].get_ydata(), widths.mean())


def test_one_replicate_with_two_values_is_refused(folders, monkeypatch):
    first, changed = read_run(folders / "short"), read_run(folders / "long")
    changed.tables["sweep"]["value"] += 1
    monkeypatch.setattr(combining, "read_run", lambda folder: first if folder.name == "short" else changed)
    with pytest.raises(ValueError, match="same replicate of seed 0 has different values"):
        read_several([folders / "short", folders / "long"])


def test_several_sources_go_to_combined_report(folders, monkeypatch):
    monkeypatch.setattr(reporting, "build_report", lambda run: run)
    monkeypatch.setattr(reporting, "write_report", lambda document, out: out)
    assert reporting.report([folders / "short", folders / "long"]) == "combined-report"
    assert reporting.report([folders / "short"]) == folders / "short"


def rows(seed, **columns):
    value, upper = np.random.default_rng(seed).random((2, 40))
    numbers = {"n": np.tile([10, 100], 20), "rep": np.arange(40) // 2, "value": value, "upper": upper}
    return pd.DataFrame(columns | numbers | {"ticket": np.arange(40) * 7919 % 1009})


def test_files_that_overlap_or_differ_in_a_constant_setting(tmp_path):
    parts = {"a": rows(0, hidden=1)[:30], "b": rows(0, hidden=1)[10:], "c": rows(1, hidden=2.0)}
    for name, part in parts.items():
        part.to_csv(tmp_path / name, index=False)
    table = read_several([tmp_path / name for name in parts]).tables["file"]
    assert table["curve"].value_counts().to_dict() == {"hidden = 1": 40, "hidden = 2": 40}


def test_a_files_real_numbers_are_measures_that_imply_no_theory(tmp_path):
    rows(0).to_csv(tmp_path / "mine.csv", index=False)
    run = read_file_run(tmp_path / "mine.csv")
    data = measures(run)[1]
    assert set(data["measure"]) == {"upper"} and not run.curves(having="upper")
    np.testing.assert_allclose(data["mean"], rows(0).groupby("n")["upper"].mean())


def test_two_versions_of_a_users_model_are_not_pooled(tmp_path):
    for seed, factor in enumerate((1, 1, 2)):
        (tmp_path / "mine.py").write_text(
            f"def model(n, rng, settings):\n    return {factor} * rng.random()\n"
        )
        study = simulations.Study(f"{tmp_path}/mine.py:model", n=10, replicates=3, seed=seed)
        simulations.sweep(study, tmp_path / str(seed), progress=False)
    assert len(read_several([tmp_path / "0", tmp_path / "1"]).tables["sweep"]) == 6
    with pytest.raises(ValueError, match="different versions of your code"):
        read_several([tmp_path / "0", tmp_path / "2"])
