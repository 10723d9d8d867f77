import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import analysis
from tests.oracles.legibility import faults

NAMES = [f"A long description of the model that has $H = {hidden}$ units" for hidden in range(1, 7)]


def replicates(count=6):
    n, noise = np.repeat([1e2, 1e4, 1e30, 1e100], 10), np.random.default_rng(0).gumbel(size=(count, 40))
    return pd.concat(
        pd.DataFrame({"model": "steps", "hidden": h, "n": n, "value": h * np.log(n) + own})
        for h, own in enumerate(noise, 1)
    )


def column(height=2.5):
    return Figure(figsize=(3.3, height), dpi=72).subplots()


def legend(ax):
    return [text.get_text().replace("\n", " ") for text in ax.get_legend().texts]


def test_the_oracle_sees_each_fault():
    figure = Figure()
    figure.text(0.5, 0.5, "one", size=6), figure.text(0.5, 0.5, "two"), figure.text(0.99, 0.1, "three")
    assert faults(figure) == ["'one' overlaps 'two'", "'one' has 6.0 points", "'three' is cut off"]


def test_six_long_names_are_legible_in_a_column_and_cover_no_data():
    ax = column(3.3)
    assert faults(analysis.plot_growth(replicates(), ax=ax, labels=NAMES)) == []
    assert legend(ax)[:6] == NAMES and all(text.get_parse_math() for text in ax.get_legend().texts[:6])
    points = np.concatenate([ax.transData.transform(line.get_xydata()) for line in ax.lines])
    assert not ax.get_legend().get_window_extent().count_contains(points)
    assert len({line.get_color() for line in ax.get_legend().legend_handles[:6]}) == 6


def test_six_panels_are_legible_in_a_column():
    figure = analysis.plot_probability_below(replicates(), [5], width=3.3, labels=NAMES)
    assert figure.get_figwidth() == 3.3 and faults(figure) == []


def test_axes_too_small_for_the_names_warn_and_keep_them_distinct():
    with pytest.warns(UserWarning, match="too small for the legend"):
        analysis.plot_means(replicates(), ax=(ax := column(2.2)), labels=NAMES)
    assert [name[-13:] for name in legend(ax)] == [name[-13:] for name in NAMES]


def test_the_rest_of_a_users_figure_is_left_alone():
    figure = Figure(figsize=(7, 3))
    ax, other = figure.subplots(1, 2)
    other.semilogx([1, 100], [0, 1])
    ax.set(title="Mine", ylabel="my label")

    def state():
        own = other.get_position().bounds, other.get_ylim(), len(other.xaxis.get_minorticklocs())
        return *own, figure.get_children(), figure.bbox.bounds, matplotlib.rcParams.copy()

    before = state()
    assert analysis.plot_overfitting(replicates(1), ax=ax) is figure
    assert state() == before and figure.get_layout_engine() is None
    assert (ax.get_title(), ax.get_title("left"), ax.get_ylabel()) == ("Mine", "", "my label")
    assert legend(ax) == ["χ² test at 5%", "AIC", "BIC", "nominal 5%"]


def test_power_and_generalisation_are_drawn_from_replicates():
    rows = replicates(1).assign(alternative="spike", shrinking=False, effect=0.0)
    both = pd.concat([rows, rows.assign(effect=1.0, value=rows["value"] + 1)])
    analysis.plot_power(both, ax=(ax := column()), labels={"Exact steps, H = 1": "Mine"})
    assert ax.lines[0].get_ydata().tolist() == analysis.power(both)["power"].tolist()
    assert legend(ax) == ["Mine", "level"]
    analysis.plot_generalisation(rows.assign(generalisation=2 * rows["value"]), ax=(ax := column()))
    np.testing.assert_allclose(ax.lines[2].get_ydata(), 2 * rows.groupby("n")["value"].median())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ax": column()}, "must hold 2 axes"),
        ({"ax": column(), "width": 3}, "not both"),
        ({"width": 0}, "inches"),
        ({"labels": ["one"]}, "Exact steps, H = 2"),
        ({"labels": {"absent": "one"}}, "no curve 'absent'"),
        ({"labels": ["same", "same"]}, "apart"),
    ],
)
def test_bad_options_are_explained(options, message):
    with pytest.raises(ValueError, match=message):
        analysis.plot_distributions(replicates(2), **options)
