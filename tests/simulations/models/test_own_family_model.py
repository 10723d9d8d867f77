import ast
import json
import pickle
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from analysis.experiments import own_family
from analysis.report.run import Run
from oracles.own_families import periodogram_peak
from simulations import Study, critical, models, replay, sweep
from simulations.modelling.own.digest import digests
from simulations.verifying.verification import STUDIES

ROOT = Path(__file__).parents[3]
EXAMPLE = (ROOT / "examples" / "sinusoid.py").read_text(encoding="utf-8")
WAVE = "wave.py:sinusoid"
MIXTURE = """import numpy as np, asymptotics as asy
@asy.tangent(mean=(-3, 3), draw=lambda n, generator: generator.standard_normal(n))
def mixture(z, mean):
    return np.exp(mean * z - mean**2 / 2) - 1
"""


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    write(EXAMPLE)


def write(source, file="wave.py"):
    Path(file).write_text(source, encoding="utf-8")


def run(model=WAVE, out="out", replicates=2, workers=1, **settings):
    study = Study(model, n=20, replicates=replicates, settings=settings)
    return sweep(study, out, workers=workers, progress=False)


def test_the_example_is_short_and_is_what_the_manual_prints_and_the_report_runs():
    assert len(EXAMPLE.splitlines()) < 20
    printed = (
        (ROOT / "docs" / "own-family.md").read_text(encoding="utf-8").split("```python")[1].split("```")[0]
    )
    assert ast.dump(ast.parse(printed).body[-1]) == ast.dump(ast.parse(EXAMPLE).body[-1])
    pair = models.build(WAVE, {}), models.build(str(STUDIES / own_family.MODEL), {})
    assert len({model.replicate(30, np.random.default_rng(0)).value for model in pair}) == 1


def test_a_study_file_with_settings_and_an_input_law_replays_with_its_sample():
    Path("in").mkdir()
    write(f"{EXAMPLE}\ndef law(n, generator, settings):\n    return generator.beta(2, 2, n)\n", "in/wave.py")
    settings = '{ power = [0.5, 1], sigma = 2.0, inputs = "wave.py:law" }'
    write(f'model = "{WAVE}"\nn = 30\nreplicates = 2\nsettings = {settings}', "in/study.toml")
    assert not sweep("in/study.toml", "out", progress=False)["exact"].any()
    with pytest.raises(ValueError, match="holds no code"):
        replay("out", n=30, replicate=1, settings={"power": 0.5})
    given = {"power": 0.5, "inputs": "in/wave.py:law"}
    found = replay("out", n=30, replicate=1, model=f"in/{WAVE}", settings=given)
    found.save("files")
    x, y = pd.read_csv("files/sample.csv").to_numpy().T
    assert x.min() > 0 and found.stored == pytest.approx(periodogram_peak(x, y / 2, 30**0.5), abs=1e-5)
    assert set(json.loads(Path("files/witness.json").read_text())["witness"]) == {"parameters", "heights"}


def test_threads_resuming_and_critical_give_the_same_rows():
    run()
    table = run(replicates=20, workers=2)
    assert_frame_equal(table, run(out="whole", replicates=20))
    found = critical(WAVE, 20, levels=0.5, replicates=20, progress=False)
    assert found.laws[0].plain.tolist() == table["value"].tolist()


@pytest.mark.parametrize("edit", [("(0, n**power)", "(0, 2)"), ("np.sin(frequency * x)", "x")])
def test_an_edited_range_or_function_cannot_extend_a_folder(edit):
    def recorded():
        return digests(models.build(WAVE, {}).own_functions[WAVE])

    run()
    before = recorded()
    write(EXAMPLE.replace("A sinusoid of", "Waves of") + "# a comment\n")
    assert recorded() == before
    write(EXAMPLE.replace(*edit))
    assert recorded() != before
    with pytest.raises(ValueError, match="computes other values"):
        run(replicates=3)


def test_a_family_reaches_a_worker_that_lacks_its_file():
    write(MIXTURE, "mixture.py")
    by_file = models.build(WAVE, {"power": 0.5})
    by_object = models.build(models.build("mixture.py:mixture", {}).family, {})
    sent = [pickle.dumps(model.replicate) for model in (by_file, by_object)]
    for file in Path().glob("*.py"):
        file.unlink()
    for model, pickled in zip((by_file, by_object), sent, strict=True):
        assert pickle.loads(pickled)(20, np.random.default_rng(1)) == model.replicate(
            20, np.random.default_rng(1)
        )


def test_a_tangent_replays_with_its_sample():
    write(MIXTURE)
    run("wave.py:mixture")
    found = replay("out", n=20, replicate=0, model="wave.py:mixture")
    assert np.log(found.witness.ratio(found.table()["z"])).sum() == pytest.approx(found.stored)
    assert [ax.get_xlabel() for ax in found.plot().axes] == ["z", "mean"]


@pytest.mark.parametrize(
    ("edit", "settings", "message"),
    [
        (("np.exp", "exp"), {}, "wave.py, line 4: NameError"),
        (("np.exp", "__import__('math').exp"), {}, "wave.py, line 4: .*not vectorised"),
        (("standard_normal", "gauss"), {}, "wave.py, line 2: AttributeError"),
        (("normal(n)", "normal(3)"), {}, "draw must return n = 200"),
        ((" - 1\n", "\n"), {}, "does not have mean 0"),
        (("mean=", "most_points=100, mean="), {}, "more than 100 points"),
        (("mean):", "mean, scale=1):"), {"scal": 2}, "Did you mean 'scale'"),
    ],
)
def test_a_fault_is_refused_before_the_sweep_starts(edit, settings, message):
    write(MIXTURE.replace(*edit))
    with pytest.raises(ValueError, match=message):
        Study("wave.py:mixture", n=200, replicates=1, settings=settings)


@pytest.mark.parametrize("delta", [1.0, 0.7])
def test_the_section_says_whether_its_interval_holds_the_known_delta(delta):
    n = np.repeat([20, 200, 3000], 2000)
    values = delta * np.log(n) + np.log(np.log(n)) / 2 + np.random.default_rng(0).gumbel(size=len(n))
    table = pd.DataFrame({"model": own_family.MODEL, "n": n, "value": values})
    (section,) = own_family.sections(Run("", {"own-family": table}))
    assert section.blocks[-1].data.set_index("c").loc["½", "covers"] == (delta == 1)
