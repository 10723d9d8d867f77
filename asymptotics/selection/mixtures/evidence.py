"""What the choice of a family takes from the evidence against k components.

The draws keep the chosen family, since choosing anew would make each some twenty times as slow. Two things
that they thus lack are taken from the observed 2 log LR instead, which errs on the safe side.

- A further component can make up for a family that is slightly wrong. So it must gain over the best fit with
  k components in any family that was tried, less what that family's further parameters gain by chance.
- If BIC chose the family for a fit with more than k, that fit was the best of m candidates. Tails that fall
  like χ²'s make that worth about 2 log m.
"""

import math
from collections.abc import Collection
from typing import NamedTuple

from asymptotics.selection.mixtures.choice import TIE, Trial


class Deduction(NamedTuple):
    total: float
    rival: Trial | None  # the family that fits better at this size


def deduction(best: Trial, trials: Collection[Trial], size: int, likelihood: float) -> Deduction:
    """`likelihood` is that of the chosen family at this size, on the common measure."""
    luck = 2 * math.log(len(trials)) if best.size > size else 0.0
    # Three groups in a row may look more like one correlated group than like two, so larger sizes count too.
    later = max(best.bics[size] - best.bic - luck, 0.0) if best.size > size else 0.0
    # A parameter gains 1 by chance, and more where a component has few rows for its columns.
    chance = max(1 - (len(best.model.columns) + 2) * size / best.n, 0.8) ** -2
    gain, rival = 0.0, None
    for trial in trials:
        if len(trial.likelihoods) >= size:
            further = max(trial.model.parameters(size) - best.model.parameters(size), 0)
            own = 2 * (trial.likelihoods[size - 1] - likelihood) - chance * further - later
            gain, rival = (own, trial) if own > gain + TIE else (gain, rival)
    return Deduction(luck + gain, rival)
