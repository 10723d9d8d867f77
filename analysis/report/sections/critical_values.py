"""Critical values by n and number of surplus units, and the least penalty that guards against overfitting."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.comparisons import least_penalty
from analysis.figures.references import has_normal_residuals, parameter_count
from analysis.figures.series import Series
from analysis.report.appendices import TESTS
from analysis.report.blocks import estimates, for_each, shown
from analysis.report.document import Block, Paragraph, Section, Table
from analysis.report.run import Run
from analysis.summaries import FEWEST_BEYOND, quantiles
from analysis.wording import estimate, level_text, size_text, subject

POSITION, APPENDIX = 47.5, TESTS
STUDIES = ("one-step", "steps", "network", "network-true-unit", "delta")
LEVELS, RATE = (0.1, 0.05, 0.01), 0.05
SMALLEST_N = 100
_QUOTED = (10**2, 10**3, 10**4, 10**6)  # the main table has these sizes, and each curve's largest


def _kind(curve: Series) -> tuple[str, int, int] | None:
    """The model, its true units and its surplus units, if it is the paper's case: one input, known σ."""
    settings = curve.settings
    usual = {"unit": "tanh", "input_dimension": 1, "inputs": "uniform", "bound": None, "truth": None}
    if settings.get("model") not in ("steps", "network") or parameter_count(settings) is None:
        return None
    if not has_normal_residuals(settings) or any(
        settings.get(key, usual[key]) != usual[key] for key in usual
    ):
        return None
    true_units = int(settings.get("true_units", 0))
    return settings["model"], true_units, int(settings["hidden"]) - true_units


def _curves(run: Run) -> dict[tuple[str, int, int], Series]:
    """One curve of each kind. Studies may share streams, so each n comes from only the largest."""
    found: dict[tuple[str, int, int], list[Series]] = {}
    for curve in run.curves(STUDIES):
        if kind := _kind(curve):
            found.setdefault(kind, []).append(curve)
    merged = {}
    for kind, curves in sorted(found.items(), key=lambda item: (item[0][0] != "steps", item[0])):
        best: dict[float, pd.DataFrame] = {}
        for n, cell in (group for curve in curves for group in curve.rows.groupby("n")):
            if n >= SMALLEST_N and cell["value"].count() * max(LEVELS) >= FEWEST_BEYOND:
                best[float(n)] = max(best.get(float(n), cell), cell, key=len)
        if best:
            rows = pd.concat([best[n] for n in sorted(best)], ignore_index=True)
            merged[kind] = replace(curves[0], name=subject(curves[0].settings), rows=rows)
    return merged


def _summary(curve: Series, surplus: int) -> pd.DataFrame:
    """A row per n. A level that the replicates do not reach is NaN."""
    cells = least_penalty(curve.rows, RATE, parameter_count(curve.settings))
    counts = cells["replicates"] - cells["failures"]
    cells = cells[["n", "replicates", "failures", "c", "se", "aic", "bic"]].rename(columns={"se": "c_se"})
    cells.loc[counts * RATE < FEWEST_BEYOND, ["c", "c_se"]] = np.nan
    for level in LEVELS:
        found = quantiles(curve.rows, [1 - level])[["quantile", "se"]]
        cells[[_column(level), f"{_column(level)}_se"]] = found.where(
            counts * level >= FEWEST_BEYOND
        ).to_numpy()
    return cells.assign(surplus=surplus)


def _column(level: float) -> str:
    return f"critical_{100 * level:g}"


def _table(name: str, caption: str, data: pd.DataFrame, supplement: bool) -> Table:
    columns: dict[str, object] = {"Surplus": data["surplus"]}
    columns |= {
        level_text(level): estimates(data, _column(level), f"{_column(level)}_se") for level in LEVELS
    }
    columns["Least c"] = estimates(data, "c", "c_se")
    columns |= {name: data[name.lower()].map("{:.2f}".format) for name in ("AIC", "BIC")}
    return Table(name, caption, data, shown(data, columns), supplement)


def _finding(data: pd.DataFrame) -> str:
    known = data.dropna(subset="c")
    if known.empty:
        return ""
    worst = known.loc[(known["c"] / known["bic"]).idxmax()]
    return (
        f" Of the {len(known)} cases with a c, it exceeds AIC's in {(known['c'] > known['aic']).sum()} and "
        f"BIC's in {(known['c'] > known['bic']).sum()}. Relative to BIC's it is largest at n = "
        f"{size_text(worst['n'])} ({worst['curve']}): {estimate(worst['c'], worst['c_se'])} against "
        f"{worst['bic']:.2f}."
    )


def sections(run: Run) -> Iterator[Section]:
    curves = _curves(run)
    if not curves:
        return
    surplus = {curve.name: kind[2] for kind, curve in curves.items()}
    data = for_each(list(curves.values()), lambda curve: _summary(curve, surplus[curve.name]))
    largest = data["n"] == data.groupby("curve")["n"].transform("max")
    quoted = data[data["n"].isin(_QUOTED) | largest]
    blocks: list[Block] = [
        Paragraph(
            "A test of the truth against a model with surplus units rejects when sup Lₙ, not 2 sup Lₙ, "
            "exceeds the critical value. A fitted network's value is a lower bound, so its critical values "
            f"hold for the same search or a weaker one. A penalty c log n overfits in at most {RATE:.0%} of "
            f"samples if it reaches the {RATE:.0%} point. With d parameters, AIC amounts to c = d / log n, "
            f"and BIC to c = d / 2.{_finding(data)} The command “asymptotics critical” gives other levels, "
            "sizes and models."
        ),
        _table(
            "critical-values",
            f"Critical values of sup Lₙ, and the least c for {RATE:.0%} of overfitting beside the c of AIC "
            "and BIC, for one input and Gaussian noise of known σ, with Monte Carlo standard errors. A level "
            f"is given only if at least {FEWEST_BEYOND} replicates are expected beyond it.",
            quoted,
            supplement=False,
        ),
    ]
    if len(data) > len(quoted):
        blocks.append(_table("critical-values-every-n", "The same at every n.", data, supplement=True))
    yield Section("Critical values", blocks)
