"""The kinds of model whose size `select` can test. A ladder loads its kernels only on use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from asymptotics.numerics.checks import Floats
from asymptotics.selection.ladder import Ladder


@dataclass(frozen=True)
class Kind:
    name: str
    unit: str  # what its size counts
    meaning: str  # what the units do and do not say
    draws: str  # how the bootstrap draws, in words
    smallest: int
    most_columns: int
    ladder: Callable[..., Ladder]  # of x, y, the columns' names and the `options`
    options: tuple[str, ...] = ()
    has_target: bool = False
    ranks_ratio: bool = True  # whether the evidence is 2 log LR itself

    def count(self, size: int) -> str:
        return f"{size} {self.unit}{'' if size == 1 else 's'}"


def _mixtures(
    x: Floats,
    y: None,
    names: Sequence[str] | None = None,
    covariance_type: str = "full",
    rank: int | None = None,
) -> Ladder:
    from asymptotics.selection.mixtures import MixtureLadder

    return MixtureLadder(x, str(covariance_type).lower(), rank, names)


def _networks(x: Floats, y: Floats, names: Sequence[str] | None = None) -> Ladder:
    from asymptotics.selection.networks import NetworkLadder

    return NetworkLadder(x, y)


MIXTURE = Kind(
    name="mixture",
    unit="component",
    meaning="components describe the density, and need not be real groups",
    draws="A draw is a sample from the smaller fit, rounded as the data are, and searched as they are.",
    smallest=1,
    most_columns=256,
    ladder=_mixtures,
    options=("covariance_type", "rank"),
)
NETWORK = Kind(
    name="network",
    unit="hidden unit",
    meaning="units describe the curve, and need not be real causes",
    draws="A draw is the smaller fit plus its own residuals with random signs, searched as the data are. The "
    "test ranks the evidence: the larger of 2 log LR for one more unit and of what two more gain beyond "
    "isolating one row, with gross outliers pulled in, because a narrow bump needs two units at once.",
    smallest=0,
    most_columns=64,
    ladder=_networks,
    has_target=True,
    ranks_ratio=False,
)


def _steps(x: Floats, y: Floats, names: Sequence[str] | None = None) -> Ladder:
    from asymptotics.selection.steps import StepLadder

    return StepLadder(x, y, names)


STEPS = Kind(
    name="steps",
    unit="change point",
    meaning="steps describe the mean, and a gradual change can pass for them",
    draws="A draw resamples the smaller fit's residuals from nearby rows, as independent and as AR(1) noise, "
    "and keeps the larger evidence. The evidence is 2 log LR under AR(1) noise, with extreme values pulled "
    "in, for one more change point or, less a penalty, for several, because a bump needs two at once.",
    smallest=0,
    most_columns=1,
    ladder=_steps,
    has_target=True,
    ranks_ratio=False,
)
KINDS = {kind.name: kind for kind in (MIXTURE, NETWORK, STEPS)}
