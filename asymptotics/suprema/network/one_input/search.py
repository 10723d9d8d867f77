"""The search over networks with one input: what `growth` needs, from the pooled sample and dictionaries."""

import math

import numpy as np

from asymptotics.networks.form import Form
from asymptotics.networks.layer import Layer
from asymptotics.numerics.checks import Floats
from asymptotics.suprema.bell.search import best_bell
from asymptotics.suprema.network.one_input.additions import with_one_more, with_two_more
from asymptotics.suprema.pooling.frame import framed, softened
from asymptotics.suprema.pooling.halving import best_from, converged
from asymptotics.suprema.pooling.pooled_sample import PooledSample
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.sample import Sample
from asymptotics.suprema.steps import best_steps

_SOFTENINGS = (1, 2, 6)


class OneInputSearch:
    with_one_more, with_two_more = staticmethod(with_one_more), staticmethod(with_two_more)
    best_from, converged = staticmethod(best_from), staticmethod(converged)

    def __init__(self, sample: Sample, form: Form) -> None:
        self._sample, self._form = sample, form
        self._frame, self.truth = framed(sample, form)

    def floors(self, surplus: int) -> list[Supremum[Layer]]:
        sample, truth, form = self._sample, self._sample.truth, self._form
        # Under Bernoulli noise, steps are exact only against a constant.
        if not form.unit.steps or form.bound < math.inf or (form.binary and truth.hidden):
            floors = [Supremum(0.0, False, truth.padded(truth.hidden + surplus))]
        else:
            floors = [best_steps(sample, surplus)]
        if surplus == 2 and form.unit.steps:
            floors.append(best_bell(sample, bound=form.bound))
        return floors

    def starts_from(self, floors: list[Supremum[Layer]]) -> Floats:
        """The floors' witnesses as they are, and with their surplus units softened."""
        starts, kept = [], len(self.truth.weights)
        for floor in floors:
            weights = self._frame.weights(floor.witness)
            variants = np.repeat(weights[None], 1 + len(_SOFTENINGS), axis=0)
            variants[1:, kept:] = softened(self._frame, self.truth, weights[kept - 1 :], _SOFTENINGS)[:, 1:]
            starts.append(variants)
        return np.concatenate(starts)

    def attained(self, fit: PooledSample) -> Supremum[Layer]:
        return self._sample.attained_by(self._frame.network(fit.weights))
