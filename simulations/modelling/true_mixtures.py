"""The truth of the `mixture` model, stock or the user's, and its draws."""

import math
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from pydantic import BaseModel, ConfigDict, Field

from asymptotics.mixtures.families.discrete.table import DISCRETE
from asymptotics.mixtures.fitted.mixture import Mixture
from asymptotics.mixtures.specification import Column, Specification
from asymptotics.numerics.checks import Floats

LARGEST_MEAN, LARGEST_DISPERSION = 1000, 10
_MOST_CELLS = 20_000
_NEGLIGIBLE = 1e-22  # of a value's probability: 1e15 observations all but never show it
_GAP = 4.0  # between stock locations, in standard deviations
_NAMES = {
    "poisson": ("mean",),
    "binomial": ("probability",),
    "negative-binomial": ("mean", "dispersion"),
}

Number = Annotated[float, Field(strict=True, ge=-1e6, le=1e6)]


class OwnMixture(BaseModel):
    """A component's parameters are one number, a list for every column, or a list for each column."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    parameters: (
        tuple[Number, ...] | tuple[tuple[Number, ...], ...] | tuple[tuple[tuple[Number, ...], ...], ...]
    )
    weights: tuple[Annotated[Number, Field(gt=0)], ...] | None = None
    freedom: Annotated[float, Field(strict=True, ge=1, le=200)] = 5.0  # of a t


class Counted(NamedTuple):
    """The distinct rows of a sample, and how often each occurs."""

    z: Floats
    counts: Floats


def stock_parameters(family: str, size: int, columns: int) -> Floats:
    """(K, columns, parameters), and for a regression (K, 1, parameters)."""
    k, ones = np.arange(size), np.ones(size)
    if family == "categorical":
        first = 0.5 + 0.3 * np.cos(np.pi * np.outer(k, np.arange(columns) + 0.5) / columns)
        return np.stack([first, 1 - first], axis=2)
    places = _GAP * (k - k.mean())
    parts = {
        "poisson": [2.0 * (k + 1) ** 2],
        "negative-binomial": [2.0 * 8.0**k, 0.2 * ones],
        "binomial": [(k + 0.5) / size],
        "regression": [places, *[ones] * columns, ones],
    }
    return np.column_stack(parts.get(family, [places, ones]))[:, None]


def own_parameters(truth: OwnMixture) -> Floats:
    try:
        parameters = np.array(truth.parameters, float)
    except ValueError:
        raise ValueError("truth: every component needs as many parameters as the first") from None
    if not parameters.size:
        raise ValueError("truth: parameters is empty")
    return parameters.reshape(len(parameters), -1, parameters.shape[-1] if parameters.ndim > 1 else 1)


def _require_valid(family: str, parameters: Floats, columns: int) -> None:
    names = _NAMES.get(family, ("location", "scale"))
    if family == "regression":
        names = ("intercept", *["slope"] * columns, "sigma")
    if parameters.shape[1] not in (1, 1 if family == "regression" else columns):
        raise ValueError(
            f"truth gives parameters for {parameters.shape[1]} columns, but columns is {columns}"
        )
    if family == "categorical":
        if (
            parameters.shape[2] < 2
            or parameters.min() <= 0
            or np.abs(parameters.sum(axis=2) - 1).max() > 1e-9
        ):
            raise ValueError("truth: a category needs positive probabilities of 2 or more levels, with sum 1")
        return
    if parameters.shape[2] != len(names):
        raise ValueError(f"truth: a {family} component has the parameters [{', '.join(names)}]")
    ranges = {"mean": LARGEST_MEAN, "probability": 1 - 1e-6, "dispersion": LARGEST_DISPERSION}
    ranges |= {"scale": 10 if family == "lognormal" else 1e6, "sigma": 1e6}
    for name, values in zip(names, parameters.T, strict=True):
        if name in ranges and not ((values >= 1e-6) & (values <= ranges[name])).all():
            raise ValueError(f"each true {name} of a {family} mixture must be from 1e-06 to {ranges[name]:g}")
    if family == "lognormal" and np.abs(parameters[..., 0]).max() > 100:
        raise ValueError("each true location of a lognormal mixture must be within ±100")


def true_mixture(
    family: str,
    parameters: Floats,
    weights: Floats,
    freedom: float,
    columns: int,
    trials: int,
    covariance: str,
) -> Mixture:
    """Within a component the columns are independent, and a regression's inputs are standard normal."""
    _require_valid(family, parameters, columns)
    size, others = len(weights), np.empty((len(weights), 0))
    cells = np.broadcast_to(parameters, (size, columns, parameters.shape[2]))
    if family in DISCRETE:
        levels = tuple(map(float, range(cells.shape[2]))) * (family == "categorical")
        model = Specification((Column(family, trials=trials, levels=levels),) * columns)
        others = (np.concatenate([cells, 1 - cells], axis=2) if trials else cells).reshape(size, -1).copy()
        locations, roots = np.empty((size, 0)), np.empty((size, 0, 0))
    elif family == "regression":
        model = Specification((*[Column("input")] * columns, Column()))
        locations, roots = np.zeros((size, columns + 1)), np.tile(np.eye(columns + 1), (size, 1, 1))
        locations[:, -1], roots[:, -1] = parameters[:, 0, 0], parameters[:, 0, 1:]
    else:
        column = Column("lognormal" if family == "lognormal" else "normal")
        model = Specification((column,) * columns, covariance, heavy_tails=family == "t")
        locations, roots = cells[:, :, 0].copy(), cells[:, :, 1:] * np.eye(columns)
        others = np.tile([1 / freedom, 0.0], (size, 1)) if family == "t" else others
    scales, noise = roots @ roots.transpose(0, 2, 1), np.zeros(locations.shape)
    return Mixture(model, weights / weights.sum(), locations, scales, noise, others, np.zeros(size, bool))


def table_of_cells(truth: Mixture) -> tuple[Floats, Floats] | None:
    """Every row that a discrete truth can give, and its probability, unless they are too many."""
    model, axes = truth.specification, []
    if model.measured:
        return None
    for j, column in enumerate(model.columns):
        if column.levels or column.trials:
            axes.append(np.arange(float(len(column.levels) or column.trials + 1)))
            continue
        means, variances = truth.means[:, j], truth.covariances[:, j, j]
        # Far out the probabilities fall by a factor e in at most variance / mean steps.
        axes.append(
            np.arange(math.ceil((means + 10 * np.sqrt(variances) + 55 * variances / means).max()) + 1.0)
        )
    if math.prod(map(len, axes)) > _MOST_CELLS:
        return None
    rows = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, len(axes))
    chances = np.exp(truth.evaluate(rows)[0])
    # NumPy subtracts each probability from what is left. With the rare rows last, that would be rounding.
    order = np.argsort(chances, kind="stable")[np.count_nonzero(chances < _NEGLIGIBLE) :]
    return rows[order], chances[order] / chances.sum()


def draw_counted(cells: tuple[Floats, Floats], n: int, generator: Generator) -> Counted:
    rows, chances = cells
    counts = generator.multinomial(n, chances)
    seen = np.flatnonzero(counts)
    seen = seen[np.lexsort(rows[seen].T[::-1])]
    return Counted(rows[seen], counts[seen].astype(float))


def draw_rows(truth: Mixture, n: int, generator: Generator) -> Floats:
    labels, inputs = generator.choice(len(truth.weights), n, p=truth.weights), truth.specification.inputs
    return truth.rows_of(labels, generator, generator.standard_normal((n, inputs)))
