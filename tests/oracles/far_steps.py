"""Sums and maxima over partitions, by listing every one."""

import math
from itertools import combinations, pairwise, product


def gain_of(total, count, bounds):
    return sum(sum(total[i:j]) ** 2 / (2 * sum(count[i:j])) for i, j in pairwise(bounds))


def best_two_clumps(total, count, places, gains):
    """Clump i lies after places[i] groups."""
    return max(
        gains[i] + gains[j] + gain_of(total, count, sorted({0, places[i], places[j], len(total)}))
        for i, j in combinations(range(len(places)), 2)
    )


def best_clump_and_cut(total, count, places, gains, flank):
    """The spare cut is at least `flank` points from the clump."""
    return max(
        gain + gain_of(total, count, sorted([0, place, cut, len(total)]))
        for place, gain in zip(places, gains, strict=True)
        for cut in range(1, len(total))
        if sum(count[min(cut, place) : max(cut, place)]) >= flank
    )


def sum_over_partitions(residuals, hidden, knee, slope):
    """Each run counts exp(slope · its gain), and each cut knee / (knee + k) for one of its two runs."""
    n, result = len(residuals), 0.0
    for cuts in combinations(range(1, n), hidden):
        bounds = [0, *cuts, n]
        lengths = [j - i for i, j in pairwise(bounds)]
        for sides in product((0, 1), repeat=hidden):
            chance = math.prod(knee / (knee + lengths[cut + side]) for cut, side in enumerate(sides))
            result += chance * math.exp(slope * gain_of(residuals, [1] * n, bounds))
    return result
