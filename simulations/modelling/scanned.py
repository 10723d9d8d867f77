"""Models whose value, under Gaussian noise of known sigma, depends on the ordered residuals alone."""

from abc import abstractmethod
from collections.abc import Callable

from numpy.random import Generator

from asymptotics.suprema.scans.stream import Zoom
from simulations.modelling.input_laws import STOCK
from simulations.modelling.regression import Regression
from simulations.runner import Outcome

LARGEST_HELD = 10**8


class Scanned(Regression):
    """Streams the residuals where that gives the same value, and otherwise draws and searches a sample."""

    @property
    def streamed(self) -> bool:
        """A user's own inputs may have ties, which no step can separate."""
        return self.known_gaussian and self.inputs in STOCK and not self.needs_whole_sample

    @abstractmethod
    def scan_residuals(self, n: int, generator: Generator) -> Outcome:
        """The replicate, with no x drawn and no witness built."""

    @abstractmethod
    def scan_window(self, n: int, generator: Generator) -> Zoom:
        """The replicate's value, and the residuals and their fit where it matters, without holding all."""

    @property
    def zoom(self) -> Callable[[int, Generator], Zoom] | None:
        return self.scan_window if self.streamed else None

    def check(self, n: int) -> None:
        if not self.streamed and n > LARGEST_HELD:
            raise ValueError(
                f"{self.name}: with bernoulli noise, unknown_sigma, your own inputs, an effect or "
                f"generalisation the sample is held whole, so n must be at most {LARGEST_HELD:,}, not {n:,}"
            )
        super().check(n)

    def replicate(self, n: int, generator: Generator) -> Outcome:
        return self.scan_residuals(n, generator) if self.streamed else super().replicate(n, generator)
