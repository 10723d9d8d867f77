"""What a far replicate can show of its sample."""

from typing import NamedTuple

from asymptotics.numerics.checks import Floats


class Spike(NamedTuple):
    """The window around the maximiser, each (points,). x counts mean spacings of the inputs from its start.

    The rest of the sample was never drawn. `residual` is y less the truth, and `fitted` the fit to that.
    """

    x: Floats
    residual: Floats
    fitted: Floats

    def scaled(self, sigma: float) -> "Spike":
        return Spike(self.x, sigma * self.residual, sigma * self.fitted)
