"""The coordinates in which one-input searches run, so that no affine change of x or y alters their path."""

from dataclasses import dataclass

import numpy as np

from asymptotics.networks.form import Form
from asymptotics.networks.layer import HEIGHT, SHIFT, SLOPE, Layer
from asymptotics.numerics.checks import Floats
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
        weights = network.weights()
        weights[:, HEIGHT] /= self.sigma
        weights[:, SHIFT] += weights[:, SLOPE] * self.origin
        weights[:, SLOPE] *= self.scale
        return weights

    def network(self, weights: Floats) -> Layer:
        weights = weights * (self.sigma, 1.0, 1.0)
        weights[:, SLOPE] /= self.scale
        weights[:, SHIFT] -= weights[:, SLOPE] * self.origin
        return self.kind.from_weights(weights)


def framed(sample: Sample, form: Form) -> tuple[Frame, PooledSample]:
    """The sample, ready for pooling. The truth is its base network; for a bell, it is the fixed offset."""
    x, total, size = sample.groups
    truth, noise, half = sample.truth, sample.noise, len(x) // 2
    true_output = sample.true_output if sample.distinct == len(sample.x) else truth(x)
    target = total / size + noise.mean(true_output) / noise.scale
    if noise.binary:
        target = np.rint(target * size) / size
    offset = true_output / noise.scale if form.bell else np.zeros(len(x))
    frame = Frame(0.0, 1.0, noise.scale, type(truth))
    if form.bound == np.inf:  # a bound is on the user's own coordinates
        if _leans_right(total):
            x, size, target, offset = (values[::-1].copy() for values in (x, size, target, offset))
        frame = Frame(x[half], x[-1] - x[0] or 1.0, noise.scale, type(truth))
    counts = np.zeros(len(x) + 1)
    np.cumsum(size, out=counts[1:])
    base = np.zeros((1, 3)) if form.bell else frame.weights(truth)
    unfitted = base, offset, counts, counts, 0.0, 0.0
    return frame, rebased(
        PooledSample(form, (x - frame.origin) / frame.scale, size, target, offset, counts, *unfitted), base
    )


def _leans_right(total: Floats) -> bool:
    """Lets the data choose the direction, so that x and -x are searched alike."""
    first = np.argmax(total != total[::-1])
    return bool(total[first] < total[-1 - first])


def softened(frame: Frame, pooled: PooledSample, steep: Floats, spans: tuple[int, ...]) -> Floats:
    """Starts (spans, 1 + H, 3) whose units rise over that many gaps. A true step has no gradient."""
    x, slopes = pooled.x, steep[1:, SLOPE]
    beyond = np.sort(x.searchsorted(-steep[1:, SHIFT] / np.where(slopes == 0, np.sign(frame.scale), slopes)))
    above = beyond.clip(min(1, len(x) - 1), len(x) - 1)
    # A step outside the data goes half a gap out, wherever its witness had it.
    centres = (x[above - 1] + x[above]) / 2 + (beyond - above) * (x[above] - x[above - 1])
    reach = np.array(spans)[:, None]
    extent = x.take(above + reach - 1, mode="clip") - x.take(above - reach, mode="clip")
    starts = np.repeat(steep[None], len(spans), axis=0)
    starts[:, 1:, SLOPE] = 4.0 / np.maximum(extent, 1e-100)
    starts[:, 1:, SHIFT] = -starts[:, 1:, SLOPE] * centres
    return starts
