"""The distance from χ², and what the χ² test, AIC and BIC really do."""

from collections.abc import Iterator

import pandas as pd

from analysis.comparisons import compare_chi2, overfitting_rates
from analysis.figures import plot_distributions, plot_overfitting
from analysis.figures.references import parameter_count
from analysis.figures.series import ENOUGH_REPLICATES, Series
from analysis.report.appendices import TESTS
from analysis.report.blocks import figures, for_each, shown
from analysis.report.document import Block, Paragraph, Section, Table
from analysis.report.run import Run
from analysis.wording import estimate, percent
from asymptotics.numerics.sizes import size_label

POSITION, APPENDIX = 47, TESTS
_COLUMN_OF = {"χ² test": "test", "AIC": "aic", "BIC": "bic"}


def _comparison(curve: Series) -> pd.DataFrame:
    count = parameter_count(curve.settings)
    assert count is not None
    cells = compare_chi2(curve.rows, count)[["n", "replicates", "failures", "distance", "noise"]]
    cells.insert(0, "d", count)
    for criterion, rates in overfitting_rates(curve.rows, count).groupby("criterion", sort=False):
        name = _COLUMN_OF[criterion]
        columns = [name, f"{name}_se", f"{name}_low", f"{name}_high", f"{name}_nominal"]
        cells[columns] = rates[["probability", "se", "low", "high", "nominal"]].to_numpy()
    return cells


def _rates(data: pd.DataFrame, name: str) -> list[str]:
    return [percent(*row) for row in data[[name, f"{name}_low", f"{name}_high"]].to_numpy()]


def _rates_with_errors(data: pd.DataFrame, name: str) -> list[str]:
    rows = data[[name, f"{name}_se", f"{name}_low", f"{name}_high"]].to_numpy(float) * 100
    return [
        "–" if pd.isna(p) else f"{estimate(p, se, 1)} ({low:.1f}–{max(high, 0.1):.1f})"
        for p, se, low, high in rows
    ]


def _table(name: str, caption: str, data: pd.DataFrame, supplement: bool = False) -> Table:
    distance = [
        f"{row.distance:.2f} ({row.noise:.2f})".replace("nan (nan)", "–") for row in data.itertuples()
    ]
    rates = {f"{criterion}, %": _rates_with_errors(data, column) for criterion, column in _COLUMN_OF.items()}
    readable = shown(data, {"d": data["d"], "Distance": distance, **rates})
    return Table(name, caption, data, readable, supplement)


def _costs(curves: list[Series]) -> Iterator[Block]:
    data = for_each(curves, _comparison)
    last = data[data["n"] == data["curve"].map({curve.name: curve.well_measured[-1] for curve in curves})]
    first = last.head(1)
    test, aic, bic = (_rates(first, name)[0] for name in _COLUMN_OF.values())
    yield Paragraph(
        "Suppose that the χ² test, with d the number of the model's parameters, is used to choose between "
        "the model and the truth. The test should reject the truth in 5% of samples, and BIC in ever fewer. "
        f"At n = {size_label(first['n'].item())} ({first['curve'].item()}), the test rejected it in {test} "
        f"of samples, AIC in {aic} and BIC in {bic}. BIC subtracts (d / 2) log n, so it withstands growth "
        "like δ log n as long as δ < d / 2. Where sup Lₙ is a lower bound, so are these rates."
    )
    if any(curve.settings.get("model") == "hartigan" and "bound" not in curve.settings for curve in curves):
        yield Paragraph(
            "Hartigan's ratio diverges so slowly that over several decades of n it can look like χ² on two "
            "degrees of freedom. That agreement is lost at larger n."
        )
    caption = (
        "How often each criterion prefers the needlessly large model to the truth. Sizes with fewer "
        f"than {ENOUGH_REPLICATES} replicates are left out, unless all have so few."
    )
    yield from figures("overfitting", caption, plot_overfitting, curves, each=12)
    caption = (
        "Rates of rejecting the truth, at each model's largest n in the figure. Distance is Kolmogorov's, "
        "from χ² on d degrees of freedom; in brackets is its 95% point "
        "if χ² were exact. A rate has its standard error and 95% interval."
    )
    yield _table("chi-square-largest-n", caption, last)
    if len(data) > len(last):
        yield _table(
            "chi-square",
            "Rates of rejecting the truth, and the distance from χ², at every n.",
            data,
            supplement=True,
        )


def sections(run: Run) -> Iterator[Section]:
    counted = [curve for curve in run.headline if parameter_count(curve.settings)]
    caption = (
        "The distribution of sup Lₙ at up to three sizes, in pointwise 95% bands. "
        + "Under Wilks's theorem the curves of a panel would coincide with χ² / 2. " * bool(counted)
        + "The Gumbel law has its location and scale fitted."
    )
    blocks = list(_costs(counted)) if counted else []
    blocks += figures("distributions", caption, plot_distributions, run.headline)
    if blocks:
        yield Section("Comparison with χ²" if counted else "Distributions", blocks)
