"""The search over networks with one input: what `growth` needs, from the line and its dictionaries."""

import math

import numpy as np

from asymptotics._checks import Floats
from asymptotics.network import Layer
from asymptotics.suprema.additions import with_one_more, with_two_more
from asymptotics.suprema.bell import best_bell
from asymptotics.suprema.frame import framed, softened
from asymptotics.suprema.line import Line
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.sample import Sample
from asymptotics.suprema.steps import best_steps
from asymptotics.suprema.tournament import converged, winner
from asymptotics.training.weights import Form

_SOFTENINGS = (1, 2, 6)


class LineSearch:
    with_one_more, with_two_more = staticmethod(with_one_more), staticmethod(with_two_more)
    winner, converged = staticmethod(winner), staticmethod(converged)

    def __init__(self, sample: Sample, form: Form) -> None:
        self._sample, self._form = sample, form
        self._frame, self.truth = framed(sample, form)

    def floors(self, surplus: int) -> list[Supremum[Layer]]:
        sample, truth, form = self._sample, self._sample.truth, self._form
        # Under Bernoulli noise, steps are exact only against a constant.
        if form.radial or form.bound < math.inf or (form.binary and truth.hidden):
            floors = [Supremum(0.0, False, truth.padded(truth.hidden + surplus))]
        else:
            floors = [best_steps(sample, surplus)]
        if surplus == 2 and not form.radial:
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

    def attained(self, fit: Line) -> Supremum[Layer]:
        return self._sample.attained_by(self._frame.network(fit.weights))
