"""One sample's networks of every size: by maximum likelihood for the table, and penalised for all else."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.random import Generator

from asymptotics.networks.form import Form
from asymptotics.networks.noise import Bernoulli, Gaussian
from asymptotics.networks.tanh import Network
from asymptotics.numerics.checks import Floats
from asymptotics.selection.ladder import Estimate, Fitted, Statistics
from asymptotics.selection.networks.errors import sigma_with_error, standard_errors
from asymptotics.selection.networks.penalised import PenalisedFit, penalised_fits
from asymptotics.selection.networks.predictor import Predictor
from asymptotics.selection.networks.targets import EXACT, LabelNoise, target_of
from asymptotics.suprema.network.growth import growing_networks
from asymptotics.suprema.network.search import MOST_INPUTS, MOST_UNITS, search_for
from asymptotics.suprema.sample import prepare

_FLOOR = 1e-10  # a smaller share of y's variance is the search's tolerance, not noise


def _likeliest(x: Floats, y: Floats, smallest: Network, binary: bool) -> Iterator[Fitted]:
    """The maximum likelihood fits of each size, grown from `smallest`, whose own units are refitted too."""
    (n, inputs), least = x.shape, _FLOOR * float(y.var())
    sample = prepare(x, y, smallest, Bernoulli() if binary else Gaussian(None), Network, MOST_INPUTS)
    highest = -math.inf
    for found in growing_networks(search_for(sample, Form(binary=binary))):
        output = found.witness(x)
        if binary:
            value = -float(np.logaddexp(0.0, (1 - 2 * y) * output).sum())
        else:
            value = -n * (math.log(2 * math.pi * max(float(np.mean((y - output) ** 2)), least)) + 1) / 2
        highest = max(highest, value)  # the smaller fit is a candidate, so only rounding could put it ahead
        yield Fitted(found.witness, highest, found.witness.hidden * (inputs + 2) + (1 if binary else 2))


@dataclass(frozen=True, eq=False)
class NetworkNull:
    model: Network
    x: Floats  # standardised, as is all of `fit`
    fit: PenalisedFit
    ratio: float

    def evidence(self, residual: Floats) -> float:
        residual = self.fit.scores.cleared(residual)
        return self.fit.scores.largest(residual, self.fit.noise.variance(residual))

    @property
    def observed(self) -> Statistics:
        return Statistics(self.ratio, self.evidence(self.fit.noise.residual))

    def draw(self, generator: Generator) -> Statistics:
        """Without the ratio, which has no part in p and costs hundreds of times the evidence."""
        residual = self.fit.noise.sample(generator) - self.fit.noise.mean
        return Statistics(math.nan, self.evidence(residual) if np.ptp(residual) else 0.0)

    def draw_ratio(self, generator: Generator) -> float:
        """The ratio of the same draw. Its search starts from the network that the draw comes from."""
        mode, _, noise = self.fit
        y = noise.sample(generator)
        if np.ptp(y - noise.mean) == 0:
            return 0.0
        smaller, larger = islice(_likeliest(self.x, y, mode.network, isinstance(noise, LabelNoise)), 2)
        return 2 * (larger.log_likelihood - smaller.log_likelihood)


class NetworkLadder:
    def __init__(self, x: Floats, y: Floats, names: Sequence[str] | None = None) -> None:
        sample = prepare(x, y, None, Gaussian(), Network, MOST_INPUTS)
        order = np.lexsort((sample.y, *np.atleast_2d(sample.x.T)))  # the draws must not follow the row order
        self.n, inputs = len(order), sample.truth.inputs
        x, self._y = sample.x[order].reshape(self.n, inputs), sample.y[order]
        usual = ["x"] if inputs == 1 else [f"x{j + 1}" for j in range(inputs)]
        self._names = usual if names is None else [*map(str, names)]
        if len(self._names) != inputs:
            raise ValueError(
                f"names must have one entry for each of the {inputs} inputs, not {len(self._names)}"
            )
        self._target = target = target_of(self._y)
        self.family: str = target.family
        binary = target.values is not None
        self.description = "Logistic tanh network" if binary else "Tanh network"
        self.largest = min(MOST_UNITS, self.n // (2 * (inputs + 2))) - 1
        self._origin, self._scale = x.mean(axis=0), np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), np.inf)
        self._x = (x - self._origin) / self._scale
        constant = Network.constant(target.start if binary else self._y.mean(), inputs)
        self._likeliest_path = _likeliest(x, target.y if binary else self._y, constant, binary)
        self._penalised_path = penalised_fits(self._x, target)
        self._likeliest: list[Fitted] = []
        self._penalised: list[PenalisedFit] = []

    def fitted(self, size: int) -> Fitted:
        self._likeliest += islice(self._likeliest_path, max(0, size + 1 - len(self._likeliest)))
        return self._likeliest[size]

    def _fit(self, size: int) -> PenalisedFit:
        self._penalised += islice(self._penalised_path, max(0, size + 1 - len(self._penalised)))
        return self._penalised[size]

    def model(self, size: int) -> Network:
        """In the user's units. For a two-valued target it gives the log odds of the higher value."""
        network, target = self._fit(size).mode.network, self._target
        a = network.a / self._scale
        return Network(
            a,
            target.scale * network.b,
            network.c - a @ self._origin,
            target.centre + target.scale * network.d,
        )

    def predictor(self, size: int) -> Predictor:
        return Predictor(self.model(size), self._target.values)

    def null(self, size: int) -> NetworkNull:
        gain = self.fitted(size + 1).log_likelihood - self.fitted(size).log_likelihood
        return NetworkNull(self.model(size), self._x, self._fit(size), 2 * gain)

    def estimates(self, size: int, generator: Generator) -> list[Estimate]:
        """The weights of `model`, and sigma. Their errors have a closed form, so nothing is drawn."""
        mode, network, scale = self._fit(size).mode, self.model(size), self._target.scale
        width = 1 + network.inputs
        unit = np.diag(np.r_[1, 1 / self._scale])
        unit[0, 1:] = -self._origin / self._scale
        to_users = scale * np.eye(size * width + 1 + size)
        to_users[: size * width, : size * width] = np.kron(np.eye(size), unit)
        units, heights = np.split(standard_errors(self._x, mode, to_users), [size * width])
        found = []
        for j, errors in enumerate(units.reshape(size, width).tolist()):
            slopes = zip(self._names, network.a[j].tolist(), errors[1:], strict=True)
            found += [Estimate(j + 1, name, "slope", value, error) for name, value, error in slopes]
            found.append(Estimate(j + 1, None, "bias", float(network.c[j]), errors[0]))
            found.append(Estimate(j + 1, None, "output weight", float(network.b[j]), float(heights[1 + j])))
        found.append(Estimate(None, None, "intercept", network.d, float(heights[0])))
        if self._target.values is None:
            sigma, error = sigma_with_error(mode)
            found.append(Estimate(None, None, "σ", scale * sigma, scale * error))
        return found

    def cautions(self, size: int) -> list[str]:
        weighing, found = self._fit(size).mode.weighing, []
        if far := np.count_nonzero(weighing.weights < 1):
            found.append(
                f"Outliers: {far:,} of {self.n:,} values of the target, such as "
                f"{self._y[weighing.weights.argmin()]:.6g}, lie so far from the chosen fit that they would "
                "dominate it. The test and that fit limit their weight; the log likelihoods, χ², AIC and BIC "
                "do not."
            )
        if weighing.dispersion <= EXACT:
            found.append(
                f"The fit is {'otherwise ' if found else ''}exact, to within {math.sqrt(EXACT):.2%} of the "
                "target's standard deviation, so no further unit is sought. The log likelihoods may be set "
                "by a floor."
            )
        return found
