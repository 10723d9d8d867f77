"""How many starts a size of network gets: more where they are cheap, since small samples are the most rugged.

The constants keep a whole search within the time of 20 restarts of ordinary training.
"""

import math
from typing import NamedTuple


class Effort(NamedTuple):
    directions: int  # that get steps or slabs, beside those that always do
    scattered: int  # smooth starts for each added unit
    populations: int
    restarts: int  # that found each population
    generations: int
    children: int  # in each generation
    parents: int


def effort_for(n: int, inputs: int, units: int, binary: bool) -> Effort:
    # Labels need several Newton steps for the output weights, and more as they come near to separation.
    noise_cost = 2.2 + inputs * units / 10 if binary else 1.0
    cost = noise_cost * n * (2 + inputs) * max(1.0, inputs * units / 16)
    breadth = min(max((4000 / cost) ** 0.7 * (2 / units) ** 1.5, 0.15), 12.0)
    # Every smaller size is searched too, so the larger ones have to make do with less.
    restart_cost = noise_cost * (n + 80) * (2 + inputs) ** 1.5 * units**0.5 * max(1.0, units / 3.5) ** 2
    restarts = min(max(int(6e5 / restart_cost), min(10_000 // n, 4 + 4 // units), 2), 64)
    return Effort(
        directions=math.ceil(4 * breadth),
        scattered=math.ceil(10 * breadth),
        populations=1 if restarts < 6 else 2 if units > 1 else 3,
        restarts=restarts,
        generations=min(restarts, 12),
        children=math.ceil(restarts / 4),
        parents=min(2 + restarts // 8, 5),
    )
