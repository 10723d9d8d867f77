"""From a claim's studies to its evidence: each curve of each study is one case."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pandas as pd

from analysis.claims.rules import Rule
from analysis.claims.verdict import Evidence, Tables
from analysis.tables import combine, curves, label

# K is the number of true units and H the number in the model, as in the paper.
_WORDS = {
    "interval": "Interval scan",
    "bell": "Bell, K = {true_units}",
    "steps": "Exact steps, H = {hidden}",
    "residual-step": "One exact step on the residuals, K = {true_units}",
    "network": "Fitted network, H = {hidden}, K = {true_units}",
    "hartigan": "Hartigan's mixture",
    "conic-conditions": "Random rays, {noise} noise, K = {true_units}, {input_count}-D",
    "conic-expansion": "Eq. 8, {noise} noise, K = {true_units}",
    "regular": "Regular model, d = {dimension}",
    "tangents": "Scores of {family} tangents",
    "limit": "Limit process, {family}, within ±{within}",
}
FLAWS = {
    "unsigned": "|β| for β",
    "printed-bias": "eq. 15 as printed, without d⁰",
    "cancelling": "surplus units that cancel",
    "printed-norm": "β / N(α), as printed",
    "unnormalised": "a score not divided by N(α)",
    "compact": "a bell that does not narrow",
}
_REGRESSIONS = ("interval", "bell", "steps", "residual-step", "network", "regular")


def subject(settings: Mapping[str, Any]) -> str:
    """A curve in words, or else as its model and settings."""
    try:
        words = _WORDS[settings["model"]].format_map(settings).replace("sqrt", "√n")
    except KeyError:
        return label(settings)
    if settings["model"] in ("conic-conditions", "conic-expansion"):
        words = words.replace(settings["noise"], settings["noise"].capitalize())
        return f"{words}, with {FLAWS[settings['flaw']]}" if settings.get("flaw") in FLAWS else words
    if settings["model"] == "hartigan" and "bound" in settings:
        return f"{words}, |μ| ≤ {float(settings['bound']):g}"
    return ", ".join([words, *_departures(settings)]) if settings["model"] in _REGRESSIONS else words


def _departures(settings: Mapping[str, Any]) -> Iterator[str]:
    """What sets a curve apart from tanh units of one input under Gaussian noise of known σ."""
    if settings.get("unit") == "rbf":
        yield "RBF units"
    if (dimension := float(settings.get("input_dimension", 1))) > 1:
        yield f"{dimension:g} inputs"
    if settings.get("noise") == "bernoulli":
        yield "Bernoulli noise"
    if settings.get("unknown_sigma"):
        yield "unknown σ"
    if "bound" in settings:
        yield f"weights within ±{float(settings['bound']):g}"


def judge_cases(rule: Rule, tables: Tables, studies: Iterable[str]) -> tuple[Evidence, ...]:
    return tuple(rule(subject(settings), rows) for name in studies for settings, rows in curves(tables[name]))


def replicates_of(tables: Tables, studies: Iterable[str]) -> pd.DataFrame:
    return combine([tables[name] for name in studies])
