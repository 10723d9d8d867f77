"""The coordinates in which one-input searches run, so that no affine change of x or y alters their path."""

from dataclasses import dataclass

import numpy as np

from asymptotics.networks.form import Form
from asymptotics.networks.layer import HEIGHT, SHIFT, SLOPE, Layer
from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import kernel
from asymptotics.suprema.pooling.pooled_sample import PooledSample, rebased
from asymptotics.suprema.sample import Sample


@dataclass(frozen=True)
class Frame:
    """Inputs become (x - origin) / scale, and outputs are divided by sigma. The scale may be negative."""

    origin: float
    scale: float
    sigma: float
    kind: type[Layer]

    def weights(self, network: Layer) -> Floats:
        return _into_frame(network.weights(), self.origin, self.scale, self.sigma)

    def network(self, weights: Floats) -> Layer:
        return self.kind.from_weights(_out_of_frame(weights.copy(), self.origin, self.scale, self.sigma))


@kernel
def _into_frame(weights: Floats, origin: float, scale: float, sigma: float) -> Floats:
    for row in weights:
        row[HEIGHT], row[SHIFT] = row[HEIGHT] / sigma, row[SHIFT] + row[SLOPE] * origin
        row[SLOPE] *= scale
    return weights


@kernel
def _out_of_frame(weights: Floats, origin: float, scale: float, sigma: float) -> Floats:
    for row in weights:
        row[HEIGHT], row[SLOPE] = row[HEIGHT] * sigma, row[SLOPE] / scale
        row[SHIFT] -= row[SLOPE] * origin
    return weights


def framed(sample: Sample, form: Form) -> tuple[Frame, PooledSample]:
    """The sample, ready for pooling. The truth is its base network; for a bell, it is the fixed offset."""
    x, total, size = sample.groups
    truth, noise = sample.truth, sample.noise
    true_output = sample.true_output if sample.distinct == len(sample.x) else truth(x)
    origin, scale, columns = _laid_out(
        form, x, total, size, true_output, noise.mean(true_output), noise.scale
    )
    frame, counts = Frame(origin, scale, noise.scale, type(truth)), columns[4]
    base, (x, size, target, offset) = np.zeros((1, 3)) if form.bell else frame.weights(truth), columns[:4, 1:]
    unfitted = base, offset, counts, counts, 0.0, 0.0
    return frame, rebased(PooledSample(form, x, size, target, offset, counts, *unfitted), base)


@kernel
def _laid_out(
    form: Form, x: Floats, total: Floats, size: Floats, true_output: Floats, mean: Floats, sigma: float
) -> tuple[float, float, Floats]:
    """The frame's origin and scale, and after a column of zeros x, size, target, offset and counts in it."""
    last, first = len(x) - 1, 0
    while first < last and total[first] == total[last - first]:
        first += 1
    # A bound is on the user's own coordinates. Otherwise the data choose the direction, alike for x and -x.
    free, columns = form.bound == np.inf, np.zeros((5, len(x) + 1))
    reverse = free and total[first] < total[last - first]
    origin = x[last - len(x) // 2 if reverse else len(x) // 2] if free else 0.0
    scale = (x[0] - x[last] if reverse else x[last] - x[0]) if free and last else 1.0
    for k in range(len(x)):
        i = last - k if reverse else k
        target = total[i] / size[i] + mean[i] / sigma
        columns[0, k + 1], columns[1, k + 1] = (x[i] - origin) / scale, size[i]
        columns[2, k + 1] = np.rint(target * size[i]) / size[i] if form.binary else target
        columns[3, k + 1] = true_output[i] / sigma if form.bell else 0.0
        columns[4, k + 1] = columns[4, k] + size[i]
    return origin, scale, columns


@kernel
def softened(x: Floats, steep: Floats, kept: int, spans: Integers, rising: float) -> Floats:
    """Starts (spans, 1 + H, 3) whose units after the `kept` rows rise over that many gaps, or for 0 stay.

    A true step has no gradient. `rising` is the sign of the frame's scale.
    """
    starts, last = np.empty((len(spans), len(steep), 3)), len(x) - 1
    for j in range(len(steep)):
        slope = steep[j, SLOPE]
        beyond = np.searchsorted(x, -steep[j, SHIFT] / (slope if slope else rising))
        above = min(max(beyond, 1), last)
        # A step outside the data goes half a gap out, wherever its witness had it.
        centre = (x[above - 1] + x[above]) / 2 + (beyond - above) * (x[above] - x[above - 1])
        for k, span in enumerate(spans):
            start = starts[k, j]
            start[HEIGHT], start[SHIFT], start[SLOPE] = steep[j, HEIGHT], steep[j, SHIFT], slope
            if span and j >= kept:
                start[SLOPE] = 4.0 / max(x[min(above + span - 1, last)] - x[max(above - span, 0)], 1e-100)
                start[SHIFT] = -start[SLOPE] * centre
    return starts
