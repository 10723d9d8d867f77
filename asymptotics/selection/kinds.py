"""The kinds of model whose size `select` can test. A ladder loads its kernels only on use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from asymptotics.numerics.checks import Floats
from asymptotics.selection.ladder import Ladder


@dataclass(frozen=True)
class Kind:
    name: str
    unit: str  # what its size counts
    part: str  # what its estimates belong to
    meaning: str  # what the units do and do not say
    draws: str  # how the bootstrap draws, in words
    smallest: int
    most_columns: int
    ladder: Callable[..., Ladder]  # of x, y, the names of their columns, and the `options`
    options: tuple[str, ...] = ()
    has_target: bool = False  # whether it needs one

    def count(self, size: int) -> str:
        return f"{size} {self.unit}{'' if size == 1 else 's'}"


def _mixtures(x: Floats, y: Floats | None, names: Sequence[str] | None = None, **options: Any) -> Ladder:
    from asymptotics.selection.mixtures.ladder import MixtureLadder

    return MixtureLadder(x, y, names, **options)


def _networks(x: Floats, y: Floats, names: Sequence[str] | None = None) -> Ladder:
    from asymptotics.selection.networks import NetworkLadder

    return NetworkLadder(x, y, names)


def _steps(x: Floats, y: Floats, names: Sequence[str] | None = None) -> Ladder:
    from asymptotics.selection.steps import StepLadder

    return StepLadder(x, y, names)


MIXTURE = Kind(
    name="mixture",
    unit="component",
    part="component",
    meaning="components describe the density, and need not be real groups",
    draws="A draw is a sample from the smaller fit, with the data's rounding and missing cells, and is "
    "searched as they are. The evidence is 2 log LR, less what another family would gain without a further "
    "component, and less an allowance for the choice among families.",
    smallest=1,
    most_columns=256,
    ladder=_mixtures,
    options=("family", "covariance_type", "rank", "trials", "weights"),
)
NETWORK = Kind(
    name="network",
    unit="hidden unit",
    part="unit",
    meaning="units describe the curve, and need not be real causes",
    draws="A draw is the smaller fit plus resampled residuals, scaled to each row's variance; for a "
    "two-valued target it is labels at the fitted odds. The evidence is the largest score statistic of one "
    "more unit or of a bump of two, scaled so that no single row can decide it.",
    smallest=0,
    most_columns=64,
    ladder=_networks,
    has_target=True,
)
STEPS = Kind(
    name="steps",
    unit="change point",
    part="segment",
    meaning="steps describe the mean, and a gradual change can pass for them",
    draws="A draw resamples the smaller fit's residuals from nearby rows, as independent and as AR(1) noise, "
    "and keeps the larger evidence. The evidence is 2 log LR under AR(1) noise, with extreme values pulled "
    "in, for one more change point or, less a penalty, for several, because a bump needs two at once.",
    smallest=0,
    most_columns=1,
    ladder=_steps,
    has_target=True,
)
KINDS = {kind.name: kind for kind in (MIXTURE, NETWORK, STEPS)}
