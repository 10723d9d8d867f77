from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import simulations
from analysis.report.document import Figure, Paragraph, Table
from analysis.selection import mixture_fits
from analysis.selection.drawing import MOST_POINTS, axis_label
from analysis.selection.mixture_fits.classes import Classes, palette
from analysis.selection.nulls import caption, plot_nulls
from analysis.selection.page import selection_report

GROUP = np.repeat([0, 1], [120, 80])


def select(*data, **options):
    quick = {"draws": 1, "level": 0.5, "max_size": 2, "workers": 1, "progress": False}
    return simulations.select(*data, **quick | options)


def noise(*shape):
    return np.random.default_rng(5).standard_normal(shape)


@cache
def overlapping():
    return select(noise(200) + 3.5 * GROUP, family="normal", max_size=3, draws=19, level=0.05)


def figure(view, found):
    return view(Classes(found)).figure


def first_margin(classes):
    return mixture_fits.margins(classes, classes.variables[0])


def legend(drawn):
    (key,) = drawn.legends
    return {
        text.get_text(): line.get_color() for text, line in zip(key.texts, key.legend_handles, strict=True)
    }


def bars(ax):
    return ax.patches[0].get_data()[:2]


def test_the_page_has_the_family_the_estimates_and_the_classes():
    found = select(noise(200) + 6 * GROUP)
    document = selection_report(found)
    tables = {table.name: table for table in document.all(Table)}
    assert document.sections[0].blocks[1].text == found.choice
    assert "ICL = BIC + 2 E" in tables["sizes"].caption and "200 resamples" in tables["estimates"].caption
    assert tables["estimates"].data.equals(found.estimates)
    assert tables["estimates"].rows[1][2] == found.shown_estimates["component 2"][1]
    first, second, *_ = found.candidates
    assert tables["candidates"].rows[1][::3] == [second.description, f"{second.bic - first.bic:.1f}"]
    assert_array_equal(tables["classes"].data["rows"], found.labels["class"].value_counts().sort_index())


def test_a_result_without_tests_has_no_null_distribution():
    document = selection_report(replace(select(noise(60), family="normal"), tests=[], settled=False))
    assert "nulls" not in [one.name for one in document.all(Figure)]
    assert "bootstrap" not in next(document.all(Table)).caption
    assert "at least" in next(one for one in document.sections[0].blocks if isinstance(one, Paragraph)).lead


def test_a_huge_statistic_does_not_flatten_the_draws():
    found = select(noise(200) + 40 * GROUP, family="normal")
    (ax,) = plot_nulls(found).axes
    assert ax.get_xlim()[1] < 50
    assert f"{found.tests[0].evidence:,.1f}, off the scale →" in [one.get_text() for one in ax.findobj(Text)]


def test_evidence_below_its_statistic_is_drawn_beside_it():
    found = overlapping()
    drawn = plot_nulls(replace(found, tests=[found.tests[0]._replace(statistic=8.0, evidence=5.0)]))
    assert [line.get_xdata()[0] for line in drawn.axes[0].lines[1:]] == [5, 8]
    assert "its statistic" in legend(drawn)


@pytest.mark.parametrize("draws", [99, 150])
def test_ratios_that_need_a_search_stop_where_the_caption_says(draws):
    asked, evidence = set(), noise(draws) ** 2

    def ratios(count):
        asked.add(count)
        return evidence[:count] + 1

    test = overlapping().tests[0]._replace(draws=draws, ratios=ratios, drawn_evidence=evidence)
    found = replace(overlapping(), tests=[test])
    assert repr(found) and found.to_json() and not asked
    assert ("the first 99 draws" in caption(found)) == (draws > 99)
    assert ("2 log LR of the first 99" in legend(plot_nulls(found))) == (draws > 99)
    assert "Where the outline lies" in caption(found) and asked == {99}


@pytest.mark.parametrize(("columns", "family"), [(4, "normal"), (2, "lognormal"), (3, "t")])
def test_a_large_sample_is_thinned_and_its_contour_covers_nine_tenths(columns, family):
    rows = noise(3200, columns) @ (0.3 * noise(columns, columns) + 0.4 * np.eye(columns))
    if family == "t":
        rows /= np.sqrt(np.random.default_rng(1).chisquare(4, (len(rows), 1)) / 4)
    found = select(
        np.exp(rows) if family == "lognormal" else rows + 50, family=family, covariance_type="full"
    )
    *points, contours = figure(mixture_fits.planes, found).axes[0].collections
    points = np.vstack([one.get_offsets() for one in points])
    assert len(points) == MOST_POINTS
    assert contours.get_paths()[0].contains_points(points).mean() == pytest.approx(0.9, abs=0.025)


def test_a_component_keeps_its_colour_at_every_size():
    rows = noise(200, 2) + np.c_[np.repeat([0, 8, 30], [40, 60, 100]), np.zeros(200)]
    found = replace(
        select(rows, family="normal", covariance_type="full", max_size=4), selected=3, settled=True
    )
    found = replace(found, predictor=found.fits[3].model)
    drawn = figure(mixture_fits.planes, found)
    colours = legend(drawn)
    for ax in drawn.axes[1:3]:  # the last group is the second component of two, and the third of three
        points = ax.collections[0]
        own = points.get_edgecolors()[points.get_offsets()[:, 0] > 20, :3]
        assert_allclose(own, np.tile(colours["component 3"], (100, 1)))
    assert_allclose(colours["one more"], palette(4)[3])
    assert len(np.unique(palette(40).round(2), axis=0)) == 40


def test_the_uncertainty_is_that_of_the_labels():
    found = overlapping()
    doubts = 1 - found.labels.filter(like="probability").max(axis=1)
    left, right = figure(mixture_fits.uncertainty, found).axes
    points = right.collections[0]
    assert_allclose(np.sort(points.get_offsets()[:, 1]), np.sort(doubts), atol=1e-6)
    assert points.get_facecolors()[points.get_offsets()[:, 1].argmax(), :3].min() > 1.9 * doubts.max() > 0.5
    assert_allclose(bars(left)[0], np.sort(doubts[found.labels["class"] == 1]), atol=1e-6)


def test_counts_weigh_the_bars_and_the_probabilities_are_poissons():
    values = np.arange(12)
    table = pd.DataFrame({"visits": values, "rows": np.ceil(500 * stats.poisson.pmf(values, 4))})
    found = select(table, weights="rows", family="poisson")
    ax = figure(first_margin, found).axes[0]
    assert_allclose(bars(ax)[0], table["rows"] / table["rows"].sum())
    mean = np.average(values, weights=table["rows"])
    assert_allclose(ax.lines[0].get_ydata(), stats.poisson.pmf(ax.lines[0].get_xdata(), mean), rtol=1e-4)
    assert_array_equal(np.bincount(Classes(found).drawn), table["rows"])


def test_a_point_mass_and_the_density_beside_it_add_up_to_one():
    found = select(np.exp(3 + 0.3 * noise(200)) * GROUP, family="lognormal")
    ax = figure(first_margin, found).axes[0]
    grid, density = ax.lines[0].get_data()
    heights, edges = bars(ax)
    assert heights @ np.diff(edges) == pytest.approx(0.4)
    assert np.diff(grid) @ density[1:] == pytest.approx(0.4, abs=0.01)
    assert [text.get_text() for text in ax.texts] == ["60% at 0"]


def test_pairs_take_the_columns_that_separate_and_keep_incomplete_and_far_rows():
    table = pd.DataFrame(noise(200, 7), columns=list("abcdefg"))
    table[list("bcdfg")] += 4 * GROUP[:, None]
    table.loc[GROUP == 1, "g"], table.loc[0, "b"] = np.nan, 60.0
    table["a"] += 2 * GROUP
    found = select(table, family="t", covariance_type="diag")
    axes = figure(mixture_fits.pairs, found).axes
    assert [ax.get_xlabel() for ax in axes[-5:]] == list("abcdf")
    assert axes[-4].get_xlim()[1] < 10 and len(axes[-4].collections[1].get_offsets()) == 1
    found = select(
        table[["c", "g"]].assign(c=table["c"] + 4 * GROUP), family="normal", covariance_type="diag"
    )
    points, ticks, contours = figure(mixture_fits.pairs, found).axes[1].collections
    assert [len(points.get_offsets()), len(ticks.get_offsets()), len(contours.get_paths())] == [120, 80, 1]


def test_profiles_are_the_estimates_and_names_stay_text(tmp_path):
    names = ["$x^$ <script>", "-" + "long " * 40 + "one", "-" + "long " * 40 + "two"]
    levels = np.array([r"$\frac{$", "<b>", "_c"])
    codes = (GROUP[:, None] + (noise(200, 3) > 1)) % 3
    found = select(pd.DataFrame(levels[codes], columns=names).mask(noise(3, 200).T > 1.5))
    ax = figure(mixture_fits.profiles, found).axes[1]
    estimates = found.estimates.query("part == 2 and parameter != 'weight'")["value"]
    assert_allclose(pd.Series(ax.lines[2].get_xdata()).dropna(), estimates, atol=1e-5)
    page = found.write(tmp_path / "page.html").read_text(encoding="utf-8")  # as mathematics they would fail
    assert "<script>" not in page and "&lt;script&gt;" in page and "−long" not in page
    assert axis_label(names[1]).endswith("one") and axis_label(names[1]).count("\n") == 1


@pytest.mark.parametrize("inputs", [1, 2])
def test_regressions_run_through_their_own_rows(inputs):
    x = noise(200, inputs)
    y = np.where(GROUP, 8 - x.sum(axis=1), 2 * x[:, 0]) + 0.1 * noise(400)[::-1][:200].clip(-2, 2)
    ax = figure(mixture_fits.lines, select(x, y, family="regression")).axes[1]
    points = ax.collections[0]
    across, up = points.get_offsets().T
    misses = np.array([np.interp(across, *line.get_data()) - up for line in ax.lines])
    assert np.abs(misses).min(axis=0).max() < 0.3
