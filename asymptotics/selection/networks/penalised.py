"""The fit that stands for a size: the posterior mode under weak priors, on standardised data.

The maximum likelihood fit spends units on single rows, and cancels huge output weights that part on new rows.
Here the output weights are normal, which bounds the network. The slopes are jointly Cauchy, which shrinks
them like ridge regression, but lets a step be as steep as the data show it to be.

The likelihood is weighed against the priors by the variance of the rows that the weights rest on, as measured
by leaving each out. That is sigma^2 for even noise, and far more for a unit that serves a few wild rows.
"""

import math
from collections.abc import Iterator
from itertools import count
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from asymptotics.networks.tanh import Network, tanh_slope, tanh_units
from asymptotics.networks.training.descent import Descent, tiled_data, train
from asymptotics.networks.training.penalties import Penalty
from asymptotics.networks.training.starts import random_start
from asymptotics.networks.training.unknowns import Shape, joined_parts, networks_of, parts
from asymptotics.numerics.checks import Floats
from asymptotics.selection.networks.scores import Scores, free_tangents
from asymptotics.selection.networks.targets import LabelNoise, ScaledNoise, Target, Weighing, residual_limit

_RANDOM_STARTS = 2
_TRIAL_ROUNDS, _MOST_ROUNDS, _ITERATIONS = 2, 40, 15
_TOLERANCE = 1e-3  # in log likelihood
_OBJECTIVE = attrgetter("objective")
_MOST_LEVERAGE = 0.98


class Mode(NamedTuple):
    network: Network
    output: Floats
    weighing: Weighing
    penalty: Penalty  # the weight decay that has the priors' gradient here, times the dispersion
    objective: float  # minus the log posterior


class PenalisedFit(NamedTuple):
    mode: Mode
    scores: Scores
    noise: ScaledNoise | LabelNoise


def jacobian(network: Network, x: Floats) -> Floats:
    """(n, parameters): the output's derivatives in each unit's (c, a), then in d and each b."""
    units, points = tanh_units(network.a, network.c, x).T, np.column_stack([np.ones(len(x)), x])
    through = (network.b * tanh_slope(units))[:, :, None] * points[:, None]
    return np.column_stack([through.reshape(len(x), -1), np.ones(len(x)), units])


def _units(network: Network) -> Floats:
    return np.column_stack([network.c, network.a])


def theta_of(network: Network) -> Floats:
    return joined_parts(_units(network), np.r_[network.d, network.b])


def decay_of(network: Network, penalty: Penalty) -> Floats:
    """The penalty's curvature, in the order of `jacobian`."""
    unit = np.r_[0, np.full(network.inputs, penalty.slope_decay)]
    return np.diag(np.r_[np.tile(unit, network.hidden), 0, np.full(network.hidden, penalty.height_decay)])


def _penalty(target: Target, network: Network, dispersion: float) -> Penalty:
    slopes = (1 + network.a.size) / (1 + float(np.sum(network.a**2)))
    return Penalty(slope_decay=dispersion * slopes, height_decay=dispersion / target.height**2)


def _left_out_variance(x: Floats, network: Network, weighing: Weighing, penalty: Penalty) -> float:
    """The mean square of the leave-one-out residuals, each weighted by its row's leverage."""
    rows = np.sqrt(weighing.weights)[:, None] * jacobian(network, x)
    curvature = rows.T @ rows + decay_of(network, penalty) + 1e-9 * np.eye(rows.shape[1])
    leverage = np.sum(rows @ np.linalg.inv(curvature) * rows, axis=1).clip(0, _MOST_LEVERAGE)
    left_out = np.abs(weighing.residual) / (1 - leverage)
    return float(np.average(np.minimum(left_out, residual_limit(left_out)) ** 2, weights=leverage))


def _assessed(x: Floats, target: Target, network: Network) -> Mode:
    output = network(x)
    weighing = target.weighed(output, network.a.size + 2 * network.hidden + 1)
    penalty = _penalty(target, network, weighing.dispersion)
    if target.values is None:
        variance = _left_out_variance(x, network, weighing, penalty)
        penalty = _penalty(target, network, max(variance, weighing.dispersion))
    prior = (1 + network.a.size) * math.log1p(np.sum(network.a**2)) + np.sum((network.b / target.height) ** 2)
    return Mode(network, output, weighing, penalty, weighing.misfit + float(prior) / 2)


def _climbed(x: Floats, target: Target, mode: Mode, rounds: int) -> Mode:
    """Train under the present row weights and decay, and renew them, until the outputs settle."""
    shape = Shape(x.shape[1], mode.network.hidden, 1)
    penalty = mode.penalty
    for _ in range(rounds):
        network, (_, dispersion, weights, _, information) = mode.network, mode.weighing
        data = tiled_data(x, target.y[:, None], weights, target.values is not None)
        descent = Descent(_ITERATIONS, _TOLERANCE * dispersion, False, dispersion)
        (network,) = networks_of(train(data, theta_of(network), shape, penalty, descent).theta, shape)
        before, mode = mode, _assessed(x, target, network)
        if information @ (mode.output - before.output) ** 2 < _TOLERANCE * dispersion:
            break
        penalty = Penalty(*np.sqrt(np.multiply(penalty, mode.penalty)).tolist())  # half way, or it may cycle
    return mode


def _started(x: Floats, target: Target, base: Mode, units: Floats) -> Mode:
    """The network of `units`, rows of (c, a), with the output weights of one Newton step from `base`."""
    _, _, weights, residual, information = base.weighing
    columns = np.vstack([np.ones(len(x)), tanh_units(units[:, 1:], units[:, 0], x)])
    decay = np.diag(np.r_[0, np.full(len(units), base.penalty.height_decay)])
    weighted = columns * weights * information
    heights = np.linalg.lstsq(
        weighted @ columns.T + decay, weighted @ (base.output + residual / information)
    )[0]
    return _assessed(x, target, Network(units[:, 1:], heights[1:], units[:, 0], heights[0]))


def _ordered(network: Network) -> Network:
    """The same function with positive, falling output weights, so that a slope's sign is its effect's."""
    order, sign = np.argsort(-np.abs(network.b)), np.copysign(1.0, network.b)
    return Network(
        (sign[:, None] * network.a)[order], np.abs(network.b)[order], (sign * network.c)[order], network.d
    )


def _finished(x: Floats, target: Target, start: Mode) -> PenalisedFit:
    mode = _climbed(x, target, start, _MOST_ROUNDS)
    mode = mode._replace(network=_ordered(mode.network))
    network, information = mode.network, mode.weighing.information
    prior = np.diag(decay_of(network, mode.penalty)).copy()
    prior[: network.a.size + network.hidden] = mode.penalty.slope_decay  # nor can a unit's c move without end
    scores = Scores(x, network.a, free_tangents(jacobian(network, x), information, prior), information)
    return PenalisedFit(mode, scores, target.noise(x, mode.output, mode.weighing, scores))


def penalised_fits(x: Floats, target: Target) -> Iterator[PenalisedFit]:
    """The fits with 0, 1, ... units. Each grows from those before, by the units that their tests point to."""
    generator, inputs = np.random.default_rng(0), x.shape[1]
    fit = _finished(x, target, _assessed(x, target, Network.constant(target.start, inputs)))
    with_bump: list[Floats] = []
    for hidden in count(1):
        yield fit
        residual, kept = fit.scores.cleared(fit.noise.residual), _units(fit.mode.network)
        step, bump = fit.scores.best_units(residual, fit.noise.variance(residual))
        gentle = step / max(1.0, 2 * float(np.linalg.norm(step[0, 1:])))
        shape = Shape(inputs, hidden, 1)
        starts = [np.vstack([kept, unit]) for unit in (step, gentle, *bump)] + with_bump
        starts += [parts(random_start(shape, generator), shape)[0] for _ in range(_RANDOM_STARTS)]
        trials = (
            _climbed(x, target, _started(x, target, fit.mode, units), _TRIAL_ROUNDS) for units in starts
        )
        fit, with_bump = _finished(x, target, min(trials, key=_OBJECTIVE)), [np.vstack([kept, bump])]
