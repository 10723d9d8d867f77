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

    return NetworkLadder(x, y)


MIXTURE = Kind(
    name="mixture",
    unit="component",
    part="component",
    meaning="components describe the density, and need not be real groups",
    draws="A draw is a sample from the smaller fit, with the data's rounding and missing cells, and is "
    "searched as they are. The evidence is 2 log LR, less what another family would gain without a further "
    "component.",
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
    draws="A draw is the smaller fit plus its own residuals with random signs, searched as the data are. The "
    "test ranks the evidence: the larger of 2 log LR for one more unit and of what two more gain beyond "
    "isolating one row, with gross outliers pulled in, because a narrow bump needs two units at once.",
    smallest=0,
    most_columns=64,
    ladder=_networks,
    has_target=True,
)
KINDS = {kind.name: kind for kind in (MIXTURE, NETWORK)}
