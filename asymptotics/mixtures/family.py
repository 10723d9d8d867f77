"""All that EM and growth by splitting know of a family of mixtures.

Both work on `statistics`, (K, rows, columns): what an E step gives an M step. Entry [k, 0, 0] is the size of
component k in points, and the others are the family's own. A family may keep its components above a floor.
A small one at its floor pays a BIC penalty when fits are compared, so that a chance spike does not win.
"""

from typing import Any, NamedTuple, Protocol, Self

from asymptotics.mixtures.tiles import Tiles
from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import borrowing, interface

IMPLEMENTED_IN = "asymptotics.mixtures.families.product"


class Fit(NamedTuple):
    """Components, their likelihood, and the statistics that the next EM step starts from."""

    components: Any  # in the family's own form
    at_floor: Floats  # (K,) 0 above the floor; at it, the share of the BIC penalty that is due
    statistics: Floats
    likelihood: float
    score: float  # the likelihood less those penalties
    passes: int
    converged: bool


class Effort(NamedTuple):
    starts: int  # splits that put a child on a data point, for each component
    best_starts: int  # splits that get a full EM
    merges: int  # pairs that are merged and split anew
    phase: float  # in [0, 1): chooses the data points
    tolerance: float  # of the EM that one of the best starts gets before it may win


@interface
class Family(Protocol):
    """A NamedTuple with these members. Its methods are compiled as parts of the kernels that call them."""

    @property
    def total(self) -> float:
        """The size of the sample."""

    @property
    def bic_penalty(self) -> float: ...

    @property
    def patience(self) -> int:
        """A factor on the passes of a trial, for a family whose EM is slow."""

    def _replace(self, *, total: float = ..., bic_penalty: float = ...) -> Self: ...

    def new_components(self, tiles: Tiles, size: int) -> Any:
        """Room for `size` components."""

    def new_work(self, tiles: Tiles, size: int) -> Any:
        """Any other room that `em_step` needs, since it may not allocate."""

    def em_step(
        self,
        tiles: Tiles,
        statistics: Floats,
        rest: Floats,
        work: Any,
        components: Any,
        at_floor: Floats,
        following: Floats,
    ) -> float:
        """An M step into `components` and `at_floor`, then an E step into `following`, which holds zeros.

        `rest` pools the components that are fitted elsewhere. Returns the log likelihood, or NaN.
        """

    def is_admissible(self, ahead: Floats, last: Floats) -> bool:
        """Whether EM may go on from statistics that were extrapolated beyond `last`. It may clip them."""

    def responsibilities(self, tiles: Tiles, components: Any) -> tuple[Floats, Floats]:
        """The weighted responsibilities (tiles, K, length), and the log density (tiles, length)."""

    def splits(
        self, tiles: Tiles, share: Floats, fit: Fit, k: int, rows: Integers
    ) -> tuple[list[Floats], list[Floats]]:
        """Statistics of two children of component k: at a few steps along R's top eigenvector, and others.

        `tiles` hold that component's points, and `share` their weighted responsibilities, flat. Among the
        others is one for each of `rows`, which are flat positions in `tiles`.
        """

    def merge_scores(self, fit: Fit) -> Floats:
        """For the pair j > k, at j K + k, about what merging it gains in likelihood. The rest is -inf."""

    def merged(self, statistics: Floats, kept: int, gone: int) -> Floats: ...

    def draw_together(self, statistics: Floats, blend: float, first: bool) -> None:
        """Move the components' shapes this share of the way to their mean. It is called several times."""


@borrowing
def pool(statistics: Floats, total: float, skipped: int, pooled: Floats) -> None:
    """Add to `pooled` the statistics of all components but one, each by its share of the sample."""
    for k in range(len(statistics)):
        share = 0.0 if k == skipped else statistics[k, 0, 0] / total
        for a in range(len(pooled)):
            for b in range(pooled.shape[1]):
                pooled[a, b] += share * statistics[k, a, b]
