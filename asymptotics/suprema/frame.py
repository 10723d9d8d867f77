"""The coordinates in which one-input searches run, so that no affine change of x or y alters their path."""

from dataclasses import dataclass

import numpy as np

from asymptotics._checks import Floats
from asymptotics.network import Network
from asymptotics.suprema.line import Line, fitted_line
from asymptotics.suprema.polish import HEIGHT, SHIFT, SLOPE
from asymptotics.suprema.sample import Sample


@dataclass(frozen=True)
class Frame:
    """Inputs become (x - origin) / scale, and outputs are divided by sigma. The scale may be negative."""

    origin: float
    scale: float
    sigma: float

    def weights(self, network: Network) -> Floats:
        weights = np.zeros((1 + network.hidden, 3))
        weights[0, HEIGHT] = network.d / self.sigma
        weights[1:, HEIGHT] = network.b / self.sigma
        weights[1:, SHIFT] = network.c + network.a[:, 0] * self.origin
        weights[1:, SLOPE] = network.a[:, 0] * self.scale
        return weights

    def network(self, weights: Floats) -> Network:
        slopes, heights = weights[1:, SLOPE] / self.scale, weights[:, HEIGHT] * self.sigma
        return Network(slopes, heights[1:], weights[1:, SHIFT] - slopes * self.origin, heights[0])


def residual_line(sample: Sample) -> tuple[Frame, Line]:
    """The truth's residuals, with the zero function as the base."""
    x, total, count = sample.groups
    half = len(x) // 2
    # The data choose the direction, so that x and -x are searched alike.
    direction = 1 if np.abs(total[:half]).sum() >= np.abs(total[len(x) - half :]).sum() else -1
    x, total, count = x[::direction], total[::direction], count[::direction]
    frame = Frame(x[half], x[-1] - x[0] or 1.0, sample.noise.sigma)
    counts = np.zeros(len(x) + 1)
    np.cumsum(count, out=counts[1:])
    return frame, fitted_line((x - frame.origin) / frame.scale, total / count, counts, np.zeros((1, 3)))


def softened(frame: Frame, line: Line, steep: Floats, spans: tuple[int, ...]) -> Floats:
    """Starts (spans, 1 + H, 3) whose units rise over that many gaps. A true step has no gradient."""
    x, slopes = line.x, steep[1:, SLOPE]
    beyond = np.sort(x.searchsorted(-steep[1:, SHIFT] / np.where(slopes == 0, np.sign(frame.scale), slopes)))
    above = beyond.clip(1, len(x) - 1)
    # A step outside the data goes half a gap out, wherever its witness had it.
    centres = (x[above - 1] + x[above]) / 2 + (beyond - above) * (x[above] - x[above - 1])
    reach = np.array(spans)[:, None]
    extent = x.take(above + reach - 1, mode="clip") - x.take(above - reach, mode="clip")
    starts = np.repeat(steep[None], len(spans), axis=0)
    starts[:, 1:, SLOPE] = 4.0 / np.maximum(extent, 1e-100)
    starts[:, 1:, SHIFT] = -starts[:, 1:, SLOPE] * centres
    return starts
