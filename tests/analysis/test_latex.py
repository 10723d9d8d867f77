import io

import numpy as np
import pandas as pd
import pytest

import analysis
from analysis.report.paper_table import paper_table
from analysis.wording import to_error


def replicates(model="steps", **settings):
    n = np.repeat([100, 1000, 10_000], 80)
    value = np.log(n) + np.random.default_rng(len(model)).gumbel(size=len(n))
    return pd.DataFrame({"model": model, **settings, "n": n, "value": value})


@pytest.mark.parametrize(
    ("value", "se", "text"),
    [
        (12.34567, 0.0213, "12.346 ± 0.021"),
        (1.23456, 0.0996, "1.23 ± 0.10"),
        (-0.0001, 0.5, "0.00 ± 0.50"),
        (-12345.6, 234, "−12350 ± 230"),
        (2.412e-9, 1.2e-10, "(2.41 ± 0.12)×10⁻⁹"),
        (3.14159e50, 2e47, "(3.1416 ± 0.0020)×10⁵⁰"),
    ],
)
def test_an_estimate_ends_where_its_error_does(value, se, text):
    assert to_error(value, se) == text


@pytest.mark.parametrize(
    ("summarise", "estimates"),
    [
        (analysis.means, ["mean"]),
        (analysis.local_slopes, ["slope"]),
        (analysis.growth_table, ["delta", "loglog", "slope"]),
        (lambda rows: analysis.quantiles(rows, [0.5]), ["quantile"]),
        (lambda rows: analysis.probability_above_log(rows, [1.0]), ["probability"]),
        (lambda rows: analysis.least_penalty(rows, dimension=2), ["c"]),
        (lambda rows: analysis.power(rows, null=replicates("other")), ["critical", "power"]),
    ],
)
def test_each_summary_pairs_its_estimates_with_their_errors(summarise, estimates):
    data = summarise(replicates())
    cells = paper_table(data).cells
    assert [name for name in cells if "se" in name.replace("_", " ").split()] == [
        f"{name} ± se" for name in estimates
    ]
    for name in estimates:
        value, se = map(float, cells[f"{name} ± se"][0].replace("−", "-").split(" ± "))
        assert se == pytest.approx(data.get(f"{name}_se", data["se"])[0], rel=0.05)
        assert abs(value - data[name][0]) <= se / 20


def test_constant_columns_become_a_note_but_results_stay():
    data = pd.DataFrame({"model": "a_b", "level": [0.5, 0.9], "n": 10, "quantile": 1.0, "se": np.inf})
    cells, _, note = paper_table(data)
    assert cells.to_numpy().tolist() == [["0.5", "10", "1 ± ∞"], ["0.9", "10", "1 ± ∞"]]
    assert note == "In every row, model = a_b." and r"model~=~a\_b" in analysis.to_latex(data)
    for whole in (paper_table(data[:1]), paper_table(data, True), paper_table(data, ["model"])):
        assert "model" in whole.cells and not whole.note


def test_a_setting_that_only_some_models_have_is_noted_unless_it_tells_rows_apart():
    data = pd.DataFrame({"model": list("aab"), "hidden": [2, 2, None], "bound": [4, None, None]})
    cells, _, note = paper_table(data)
    assert list(cells) == ["model", "bound"] and note == "For each model that has them, hidden = 2."


def test_only_a_marked_caption_is_latex():
    data = pd.DataFrame({"$x$": [1]})
    assert r"\caption{\$L\_n\$}" in analysis.to_latex(data, "$L_n$")
    marked = analysis.to_latex(data, analysis.Latex("$L_n$"))
    assert r"\caption{$L_n$}" in marked and r"\$x\$" in marked


@pytest.mark.parametrize("join", [analysis.combine, pd.concat])
@pytest.mark.parametrize("through_csv", [False, True])
def test_whole_settings_stay_whole_beside_a_model_that_lacks_them(join, through_csv):
    table = join([replicates(hidden=2), replicates("interval")])
    assert (",2.0," in table.to_csv()) == (join is pd.concat)
    table = pd.read_csv(io.StringIO(table.to_csv(index=False))) if through_csv else table
    assert str(next(analysis.curves(table))[0]) == "{'model': 'steps', 'hidden': 2}"
    for rows in (table, analysis.select(table, hidden=2)):
        assert analysis.means(rows).to_csv(index=False).splitlines()[1].startswith("steps,2,100,")
