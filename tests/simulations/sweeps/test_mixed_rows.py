"""A folder holds only rows that one code, with one set of samplers, computes."""

import json
import pickle
import sys
from pathlib import Path

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

from simulations import Study, describe, load, models, runner, sweep
from simulations.modelling.own import code as user_code
from simulations.modelling.own.digest import code_digest
from simulations.models.synthetic import Synthetic
from simulations.runner import Outcome, agreement, libraries

# Only 1 value in 50 depends on CUT, and those are neither the largest nor the smallest.
RARE = "    u = generator.random()\n    return 0.5 if 0.4 < u < CUT else 9 * u * (u > 0.9)\n"
HEAD = "def f(n, generator, settings):\n"
PLACES = {
    "in the function": {"m.py": HEAD + RARE.replace("CUT", "0.42")},
    "a global": {"m.py": f"CUT = 0.42\n{HEAD}{RARE}"},
    "an array": {
        "m.py": "import numpy\nA = {'a': numpy.array([0.42])}\n" + HEAD + RARE.replace("CUT", "A['a'][0]")
    },
    "a class": {
        "m.py": "class C:\n    def cut(self):\n        return 0.42\n"
        + HEAD
        + RARE.replace("CUT", "C().cut()")
    },
    "a cached function": {
        "m.py": "import functools\n@functools.cache\ndef cut():\n    return 0.42\n"
        + HEAD
        + RARE.replace("CUT", "cut()")
    },
    "a module": {"m.py": f"from own_helper import CUT\n{HEAD}{RARE}", "own_helper.py": "CUT = 0.42"},
    "a late import": {"m.py": f"{HEAD}    from own_helper import CUT\n{RARE}", "own_helper.py": "CUT = 0.42"},
}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield
    sys.modules.pop("own_helper", None)


def write(files, old="", new=""):
    """And forget what was loaded, as a new process would."""
    for name, text in files.items():
        Path(name).write_text(text.replace(old, new) if old else new + text)
    sys.modules.pop("own_helper", None)
    sys.path_importer_cache.clear()
    user_code._module.cache_clear()


def run(model, replicates, out="out"):
    return sweep(Study(model, n=[10, 20], replicates=replicates), out, 1, progress=False)


def rewrite_design(change):
    design = json.loads(Path("out/sweep.json").read_text())
    change(design)
    Path("out/sweep.json").write_text(json.dumps(design))


@pytest.mark.parametrize("place", PLACES)
def test_an_edit_that_shows_in_few_rows_is_refused_and_a_comment_costs_nothing(place, caplog):
    write(PLACES[place])
    run("m.py:f", 150)
    write(PLACES[place], new="# a comment\n\n")
    table = run("m.py:f", 200)
    assert "Recomputing" not in caplog.text
    write(PLACES[place], "0.42", "0.44")
    before = Path("out/sweep.json").read_bytes()
    for replicates in (200, 300):
        with pytest.raises(ValueError, match=r"other values: m.py:f at n = \d0, replicate \d+, had value 0 "):
            run("m.py:f", replicates)
    assert_frame_equal(load("out"), table)
    assert Path("out/sweep.json").read_bytes() == before


def test_an_edit_that_changes_no_row_is_checked_once(caplog):
    write(PLACES["a global"])
    run("m.py:f", 50)
    write(PLACES["a global"], "9 * u", "u * 9")
    run("m.py:f", 60)
    assert_frame_equal(run("m.py:f", 70), run("m.py:f", 70, "at once"))
    assert caplog.text.count("Recomputing") == 1


def test_a_closure_and_a_folder_that_recorded_no_code():
    def model(cut):
        return lambda n, generator, settings: (0.4 < (u := generator.random()) < cut) + 9 * u * (u > 0.9)

    run(model(0.42), 200)
    for _ in range(2):
        with pytest.raises(ValueError, match="other values"):
            run(model(0.44), 300)
        rewrite_design(lambda design: [entry.pop("code", None) for entry in design["models"].values()])
    assert len(run(model(0.42), 300)) == 600


def test_a_module_that_was_edited_but_not_loaded_again_is_recorded_as_it_runs():
    write(PLACES["a late import"])
    run("m.py:f", 1, "first")
    Path("own_helper.py").write_text("CUT = 0.44")
    run("m.py:f", 200)
    write({})
    with pytest.raises(ValueError, match="other values"):
        run("m.py:f", 300)


def test_an_edited_input_law_is_recorded():
    recorded = []
    for scale in "12":
        write({"laws.py": f"{HEAD}    return {scale} * generator.random(n)"})
        sweep(Study("regular", n=9, replicates=1, settings={"inputs": "laws.py:f"}), scale, progress=False)
        (entry,) = json.loads(Path(scale, "sweep.json").read_text())["models"].values()
        recorded.append(entry["code"])
    assert recorded[0] != recorded[1]


def test_a_worker_with_another_module_or_numpy_is_refused(monkeypatch):
    monkeypatch.setattr(agreement, "_refusal", ValueError)
    write(PLACES["a late import"])
    call = pickle.dumps(models.build("m.py:f", {}).memory)
    expected = agreement.SOURCES | libraries.VERSIONS
    monkeypatch.setattr(agreement._thread, "limits", None, raising=False)  # leave this process's BLAS alone
    with pytest.raises(ValueError, match=r"it has numpy .* and this machine 1\.26\.4"):
        agreement.checked_call(expected | {"numpy": "1.26.4"}, pickle.dumps([]), call)
    write(PLACES["a late import"], "0.42", "0.44")
    with pytest.raises(ValueError, match="its module own_helper differs"):
        agreement.checked_call(expected, pickle.dumps([]), call)
    write(PLACES["a late import"], new="# a comment\n")
    assert pickle.loads(call)(5) > 0


def test_what_a_module_keeps_between_calls_is_no_reason_to_refuse_a_worker():
    write({"own_helper.py": "KEPT = None\nALL = {}\ndef g():\n    global KEPT\n    KEPT = ALL[1] = 2"})
    sys.path.append(str(Path.cwd()))
    before = code_digest("own_helper")
    sys.modules["own_helper"].g()
    assert code_digest("own_helper") == before != ""


def test_other_samplers_are_noticed_though_they_change_one_row(monkeypatch, caplog):
    table = run("synthetic", 200)
    middling, original = np.sort(table["value"])[123], Synthetic.replicate

    def changed(self, n, generator):
        found = original(self, n, generator)
        return Outcome(found.value + (found.value == middling), found.exact, found.measures)

    rewrite_design(lambda design: design["versions"][-1].update(numpy="1.26.4"))
    with monkeypatch.context() as patch:
        patch.setattr(Synthetic, "replicate", changed)
        assert_frame_equal(run("synthetic", 200), table)  # nothing is added
        with pytest.raises(ValueError, match=r"other values.*numpy was 1\.26\.4"):
            run("synthetic", 201)
    caplog.clear()
    run("synthetic", 201)
    run("synthetic", 202)
    assert caplog.text.count("Recomputing") == 1
    assert describe("out")["earlier_versions"][0]["numpy"] == "1.26.4"


def damaged_cache():
    """An error of an ordinary type, raised within Numba's cache."""
    exec("raise KeyError(3)", {"__name__": "numba.core.caching"})


@pytest.mark.parametrize("fault", [lambda: pickle.loads(b""), lambda: pickle.loads(b"\0"), damaged_cache])
@pytest.mark.parametrize("own", [False, True])
def test_a_fault_of_the_machine_is_never_a_row(fault, own, monkeypatch):
    monkeypatch.setattr(Synthetic, "replicate", lambda *arguments: fault())
    with pytest.raises(OSError, match=r"at n = \d0, replicate 0, was stopped by .*Error"):
        run((lambda n, generator, settings: fault()) if own else "synthetic", 3)
    assert load("out").empty


@pytest.mark.parametrize("own", [False, True])
@pytest.mark.parametrize("content", [b"", b"\0"])
def test_faults_that_were_stored_are_computed_again(own, content, monkeypatch):
    def model(n, generator, settings):
        return Synthetic().replicate(n, generator).value

    chosen = model if own else "synthetic"
    run(chosen, 2)
    with monkeypatch.context() as patch:
        patch.setattr(runner, "is_machine_fault", lambda error: False)
        patch.setattr("simulations.sweeps.running.stored_differences", lambda *arguments: (x for x in ()))
        patch.setattr(Synthetic, "replicate", lambda *arguments: pickle.loads(content))
        run(chosen, 6)
    assert load("out")["error"].count() == 8
    assert_frame_equal(run(chosen, 6), run(chosen, 6, "clean"), check_dtype=False)
    assert load("out")["error"].count() == 0


def test_rows_that_were_called_exact_by_default_can_be_extended(caplog):
    run(lambda n, generator, settings: {"value": generator.random(), "exact": True}, 2)
    table = run(lambda n, generator, settings: generator.random(), 3)
    assert table["exact"].tolist() == [True, True, False] * 2
    assert '"exact": True' in caplog.text


def test_a_finished_grid_is_not_computed_again(monkeypatch):
    calls, original = [], Synthetic.replicate
    monkeypatch.setattr(Synthetic, "replicate", lambda *arguments: calls.append(1) or original(*arguments))
    for number, study in enumerate(
        [
            Study("synthetic", n=list(range(10, 310)), replicates=1),
            Study(
                lambda n, g, s: Synthetic().replicate(n, g).value,
                n=9,
                replicates=1,
                settings={"a": range(300)},
            ),
        ]
    ):
        table = sweep(study, str(number), 1, progress=False)
        calls.clear()
        assert_frame_equal(sweep(study, str(number), 1, progress=False), table)
        assert 0 < len(calls) <= 32
