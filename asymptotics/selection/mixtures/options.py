"""Which families and covariances suit a sample's columns, and which of them the user has left open."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from asymptotics.mixtures.families.discrete.table import DISCRETE
from asymptotics.mixtures.families.gaussian.covariances import (
    COVARIANCE_TYPES,
    MCLUST_NAMES,
    covariance_named,
)
from asymptotics.mixtures.specification import Column, Specification
from asymptotics.numerics.checks import Floats
from asymptotics.selection.mixtures.heaps import FEW_VALUES
from asymptotics.selection.mixtures.sample import Sample

MEASUREMENT_FAMILIES = ("normal", "t", "lognormal", "shifted-lognormal")
FAMILIES = (*MEASUREMENT_FAMILIES, *DISCRETE, "regression")
MOST_LEVELS = 100
_ALWAYS_CATEGORIES, _MOST_TRIALS = 3, 100  # distinct values; of a binomial that nobody asked for
_NEAR_ZERO = 50  # whole numbers that all lie above it are measurements, unless the user says otherwise
_ROWS_FOR_ORIGINS = 50  # with fewer, an origin next to the smallest value gains by chance
_SPELLINGS = {
    "gaussian": "normal",
    "student": "t",
    "student-t": "t",
    "log-normal": "lognormal",
    "negbin": "negative-binomial",
    "latent-class": "categorical",
}

Families = str | Mapping[str, str] | None


class Options(NamedTuple):
    """The first of each is where the search starts."""

    columns: list[tuple[Column, ...]]
    families: tuple[str, ...]  # of the measurements
    covariance_type: str | None
    rank: int | None


def _spelled(name: object) -> str:
    return str(name).strip().lower().replace("_", "-").replace(" ", "-")


def family_named(name: object) -> str:
    family = _SPELLINGS.get(_spelled(name), _spelled(name))
    if family not in FAMILIES:
        raise ValueError(f"The family must be one of {', '.join(FAMILIES)}, not {name!r}")
    return family


def covariance_type_named(name: object, rank: int | None) -> str | None:
    """It may also go by mclust's letters."""
    spelled = None if name is None else MCLUST_NAMES.get(_spelled(name), _spelled(name))
    if spelled is not None and covariance_named(spelled).factors and rank is None:
        raise ValueError(f"The covariance type {spelled!r} needs a rank: the number of factors")
    if rank is not None and (spelled is None or not covariance_named(spelled).factors):
        raise ValueError("A rank goes only with the covariance types 'ppca' and 'fa'")
    return spelled


def _column(family: str, values: Floats, point: float | None, trials: int | None) -> Column:
    if family == "categorical":
        return Column(family, levels=tuple(values.tolist()))
    if family == "binomial":
        return Column(family, trials=trials or max(int(values[-1]), 1))
    if family in (*DISCRETE, "input"):
        return Column(family)
    return Column(family if family == "lognormal" else "normal", point=point)


def _suited(values: Floats, n: int, trials: int | None) -> list[str]:
    """The families of a column with these distinct values."""
    if len(values) <= 2:
        return ["categorical"]
    families = ["normal"] * (len(values) > _ALWAYS_CATEGORIES)
    families += ["categorical"] * (not families or len(values) <= min(FEW_VALUES, n // 3))
    if Column("poisson").is_possible(values).all() and values[0] <= _NEAR_ZERO and values[-1] < 2**52:
        families += ["poisson", "negative-binomial"]
        families += ["binomial"] * bool(values[-1] <= (trials or _MOST_TRIALS))
    return families


def _require_possible(column: Column, values: Floats, name: str) -> None:
    if len(column.levels) > MOST_LEVELS:
        raise ValueError(
            f"Column {name!r} has {len(values):,} values, above the limit of {MOST_LEVELS} levels"
        )
    if len(bad := values[~column.is_possible(values) & (values != column.point)]):
        upper = f" to {column.trials}" if column.trials else ""
        kind = "positive" if column.family == "lognormal" else f"whole numbers from 0{upper}"
        raise ValueError(
            f"The values of a {column.family} column are {kind}, "
            f"but {name!r} holds {bad[0]:.15g}. Exclude it, or give it a family of its own."
        )


def _asked_of_all(whole: str | None, suited: list[str], alone: bool) -> str | None:
    """One family for the whole table leaves its categories as they are."""
    if whole in DISCRETE:
        return "categorical" if suited == ["categorical"] and not alone else whole
    return "categorical" if whole and "normal" not in suited else whole


def open_options(
    sample: Sample,
    families: Sequence[str | None],
    whole: str | None,
    covariance_type: str | None,
    rank: int | None,
    trials: int | None,
) -> Options:
    """`families` are those given for single columns, and `whole` is that for the rest."""
    whole = whole or ("normal" if covariance_type else None)
    columns: list[tuple[Column, ...]] = []
    for own, cells, point, name in zip(families, sample.rows.T, sample.points, sample.names, strict=True):
        values = np.unique(cells[~np.isnan(cells)])
        suited = _suited(values, len(cells), trials)
        if given := own or _asked_of_all(whole, suited, len(families) == 1):
            columns.append((_column(given, values, point, trials),))
            _require_possible(columns[-1][0], values, name)
        else:
            columns.append(tuple(_column(family, values, point, trials) for family in suited))
        if columns[-1][-1].family == "binomial" and not trials:  # they may exceed the largest value
            columns[-1] += (columns[-1][-1]._replace(estimated=1),)
    if whole in MEASUREMENT_FAMILIES:
        return Options(columns, (whole,), covariance_type, rank)
    offered = 2 if "input" in families else 3 if sample.n < _ROWS_FOR_ORIGINS else 4
    return Options(columns, MEASUREMENT_FAMILIES[:offered], covariance_type, rank)


def covariance_types(options: Options, d: int, regression: bool) -> list[str]:
    """The more general first. With few columns, the types that depend on units would save too little."""
    if options.covariance_type or regression or not d:
        return [options.covariance_type if d and options.covariance_type else "full"]
    return sorted(
        (
            name
            for name, kind in COVARIANCE_TYPES.items()
            if not kind.factors and (d > 1 or kind.free) and (d > 2 or not kind.depends_on_units)
        ),
        key=lambda name: COVARIANCE_TYPES[name].shared,
    )


def largest_size(model: Specification, n: int) -> int:
    """Beyond it the rows are too few, or the parameters outnumber the cells of a table of categories."""
    largest = n // (model.fewest_rows + 1)
    if not model.measured and all(column.levels or column.trials for column in model.columns):
        cells = math.prod(len(column.levels) or column.trials + 1 for column in model.columns)
        largest = min(largest, cells // model.parameters_of_one)
    return largest
