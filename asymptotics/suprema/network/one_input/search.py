"""The search over networks with one input: what `growth` needs, from the pooled sample and dictionaries."""

import math
from itertools import count

import numpy as np

from asymptotics.networks.form import Form
from asymptotics.networks.layer import Layer
from asymptotics.numerics.checks import Floats
from asymptotics.suprema.bell.search import best_bell
from asymptotics.suprema.network.one_input.additions import promising_places, with_more
from asymptotics.suprema.network.one_input.knots import best_knots, steps_of_ramps
from asymptotics.suprema.network.one_input.rearrangements import regrouped, with_sides_changed
from asymptotics.suprema.pooling.frame import framed, softened
from asymptotics.suprema.pooling.halving import best_from, converged
from asymptotics.suprema.pooling.pooled_sample import PooledSample
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.sample import Sample
from asymptotics.suprema.steps import best_steps

_SOFTENINGS = np.array([0, 1, 2, 6])


class OneInputSearch:
    with_more = staticmethod(with_more)
    best_from, converged = staticmethod(best_from), staticmethod(converged)

    def __init__(self, sample: Sample, form: Form) -> None:
        self._sample, self._form, self.unit = sample, form, form.unit
        self._frame, self.truth = framed(sample, form)
        self._seeds = count()

    def floors(self, surplus: int) -> list[Supremum[Layer]]:
        sample, truth, form = self._sample, self._sample.truth, self._form
        # Under Bernoulli noise, steps are exact only against a constant.
        if not form.unit.per_step or form.bound < math.inf or (form.binary and truth.hidden):
            floors = [Supremum(0.0, False, truth.padded(truth.hidden + surplus))]
        elif form.unit.per_step == 1:
            floors = [best_steps(sample, surplus)]
        else:
            floors = [sample.attained_by(steps_of_ramps(sample, surplus))]
        if surplus == 2 and form.unit.per_step == 1:
            floors.append(best_bell(sample, bound=form.bound))
        if form.unit.homogeneous and (knots := best_knots(self.truth, truth.hidden + surplus)) is not None:
            floors.append(sample.attained_by(self._frame.network(knots)))
        return floors

    def starts_from(self, floors: list[Supremum[Layer]]) -> Floats:
        """The floors' witnesses as they are, and with their surplus units softened if they have a width."""
        starts = [self._frame.weights(floor.witness) for floor in floors]
        x, kept, rising = self.truth.x, len(self.truth.weights), math.copysign(1.0, self._frame.scale)
        spans = _SOFTENINGS[: 1 if self.unit.homogeneous or len(starts[0]) == kept else None]
        return np.concatenate([softened(x, start, kept, spans, rising) for start in starts])

    def rearranged(self, fit: PooledSample) -> Floats:
        if self.unit.homogeneous:
            return with_sides_changed(fit.weights)
        if self._form.binary and self._form.bound == math.inf:
            return regrouped(fit, promising_places(fit), next(self._seeds))
        return np.empty((0, *fit.weights.shape))

    def attained(self, fit: PooledSample) -> Supremum[Layer]:
        return self._sample.attained_by(self._frame.network(fit.weights))
