import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import asymptotics as asy
from simulations.sweeps.study import Study


def plan(**fields):
    return [(cell.n, cell.replicates) for cell in Study("interval", **fields).cells]


@pytest.mark.parametrize(
    ("n", "sizes"),
    [
        (1e3, [1000]),
        ("100, 1e3", [100, 1000]),
        (np.array([10, 20]), [10, 20]),
        ("1e2..1e5", [100, 1000, 10_000, 100_000]),
        ("1e2..1e3:3,5", [100, 316, 1000, 5]),
        ("1..3:9", [1, 2, 3]),
    ],
)
def test_ways_to_give_n(n, sizes):
    assert plan(n=n, replicates=2) == [(size, 2) for size in sizes]


def test_replicates_may_differ_by_n():
    assert plan(n="10,20", replicates=[5, 3]) == [(10, 5), (20, 3)]
    assert plan(n="10,20,30", replicates="1000..10") == [(10, 1000), (20, 100), (30, 10)]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.integers(1, 10**6), st.integers(1, 10**8), st.integers(2, 30))
def test_a_range_rises_from_its_first_n_to_its_last(first, gap, points):
    sizes = [n for n, _ in plan(n=f"{first}..{first + gap}:{points}", replicates=1)]
    assert (sizes[0], sizes[-1]) == (first, first + gap)
    assert sizes == sorted(set(sizes))


def test_file_with_defaults_a_grid_and_overlapping_parts(tmp_path):
    path = tmp_path / "study.toml"
    path.write_text(f"""
        seed = {2**127 + 1}
        n = [10]
        replicates = 3
        settings.sigma = 2
        [[parts]]
        model = "steps"
        settings = {{ hidden = [2, "sqrt"], inputs = ["uniform", "normal"] }}
        [[parts]]
        model = "steps"
        replicates = 7
    """)
    study = Study.read(path)
    assert study.seed == 2**127 + 1
    assert [(c.model.hidden, c.model.inputs, c.model.sigma, c.replicates) for c in study.cells] == [
        (2, "uniform", 2.0, 7),
        (2, "normal", 2.0, 3),
        ("sqrt", "uniform", 2.0, 3),
        ("sqrt", "normal", 2.0, 3),
    ]


def test_own_truth_as_a_network_or_as_numbers():
    truths = [asy.Network([3], [2], [0.5]), {"a": [3], "b": [2], "c": [0.5]}]
    (cell,) = Study("network", n=10, replicates=1, settings={"truth": truths}).cells
    assert cell.model.true_units == 1
    assert cell.model.true_network([0.1]) == pytest.approx(2 * np.tanh(0.8))


UNIT = {"a": [1], "b": [1], "c": [0]}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"model": "intervall"}, "Did you mean 'interval'"),
        ({"model": ["steps"]}, "Unknown model"),
        ({"model": None}, "does not give model"),
        ({"settings": {"hiden": 2}}, "Did you mean 'hidden'"),
        ({"parts": [{"replicate": 2}]}, "Did you mean 'replicates'"),
        ({"parts": ["steps"]}, "each part must be a table"),
        ({"parts": []}, "not 0"),
        ({"settings": {"hidden": 0}}, "hidden = 0"),
        ({"settings": {"hidden": True}}, "hidden = True"),
        ({"settings": {"hidden": []}}, "hidden is an empty list"),
        ({"settings": {"sigma": float("nan")}}, "sigma"),
        ({"settings": {"true_units": 3}}, "fewer than the truth's 3"),
        ({"settings": {"hidden": 3, "upper": True}}, "upper needs"),
        ({"settings": {"truth": UNIT, "true_units": 2}}, "give only one"),
        ({"settings": {"truth": UNIT | {"b": [0]}}}, "minimal"),
        ({"settings": {"truth": {"a": [1]}}}, "truth.b is missing"),
        ({"model": "steps", "settings": {"hidden": "root"}}, "sqrt"),
        *[({"n": n}, "n must be") for n in (0, 1.5, "ten", "nan", "inf", "1e999999999", "10..", True, "")],
        ({"n": "1..10:1"}, "number of points"),
        ({"n": "10,20", "replicates": [1, 2, 3]}, "one for each n"),
        ({"replicates": 10**12}, "replicates must be"),
        ({"settings": {"hidden": range(1, 200), "restarts": range(200)}}, "at most 10,000"),
        ({"model": "regular", "n": 2}, "too few for dimension"),
        ({"model": "steps", "n": 1e6, "settings": {"hidden": "sqrt"}}, "hidden × n must be at most"),
        ({"model": "bell", "settings": {"centres": 1000}}, "centres must be at most"),
        ({"n": 1e8, "settings": {"upper": True, "sampler": "direct"}}, "with upper, n must be at most"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_mistakes_are_named_in_one_line(fields, message):
    with pytest.raises(ValueError, match=message) as raised:
        Study(**{"model": "network", "n": 10, "replicates": 1} | fields)
    assert "\n" not in str(raised.value)


def test_two_input_laws_cannot_share_a_name(tmp_path):
    laws = []
    for scale in (1, 2):
        (file := tmp_path / str(scale) / "law.py").parent.mkdir()
        file.write_text(f"def x(n, generator, settings):\n    return {scale} * generator.random(n)\n")
        laws.append(f"{file}:x")
    design = {"n": 10, "replicates": 2}
    parts = [{"model": "interval", "settings": {"inputs": laws[0]}}, {"model": "steps"}]
    assert len(Study(parts=parts, settings={"inputs": laws[0]}, **design).cells) == 2
    with pytest.raises(ValueError, match=r"Two different functions are called law\.py:x"):
        Study(parts=parts, settings={"inputs": laws[1]}, **design)
    with pytest.raises(ValueError, match="Two different functions"):
        Study("interval", settings={"inputs": laws}, **design)


def test_a_file_states_its_quick_form_beside_the_full_one(tmp_path):
    path = tmp_path / "study.toml"
    path.write_text(
        'model = "steps"\nn = [10, 100]\nreplicates = 50\nquick = { replicates = 5 }\n'
        "[[parts]]\nsettings = { hidden = 1 }\nreplicates = 70\n"
        "[[parts]]\nsettings = { hidden = 2 }\nquick = { n = 20 }\n"
        "[[parts]]\nsettings = { hidden = 3 }\nquick = false\n"
    )
    full, quick = (
        [(c.model.hidden, c.n, c.replicates) for c in Study.read(path, p).cells] for p in ("full", "quick")
    )
    assert full == [(h, n, 70 if h == 1 else 50) for h in (1, 2, 3) for n in (10, 100)]
    assert quick == [(1, 10, 5), (1, 100, 5), (2, 20, 5)]
    path.write_text('model = "steps"\nn = 10\nreplicates = 5\nquick = false')
    with pytest.raises(ValueError, match="no quick form"):
        Study.read(path, "quick")
