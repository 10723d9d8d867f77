import math
from collections import Counter
from itertools import count

import numpy as np
import pytest
from scipy import stats

from asymptotics.selection.tally import boundaries, enough_to_stop, tally


def test_p_is_never_zero_and_failed_draws_count_for_the_null():
    assert tally(5.0, [1.0] * 99, 99, 0.05, stop_early=False).p_value == 1 / 100
    counted = tally(5.0, [math.nan, 5.0, 6.0] + [1.0] * 96, 99, 0.05, stop_early=False)
    assert (counted.draws, counted.reached, counted.failures, counted.p_value) == (99, 3, 1, 4 / 100)


def test_no_more_draws_are_taken_than_needed():
    values = count()
    assert tally(-1.0, values, 999, 0.05).draws == next(values) == 19


def test_stopping_rarely_changes_the_decision_and_keeps_p_valid():
    samples = np.random.default_rng(0).random((4000, 100))
    stopped = np.array([tally(row[0], row[1:], 99, 0.05).p_value for row in samples])
    whole = (samples >= samples[:, :1]).mean(axis=1)
    assert np.mean((stopped <= 0.05) != (whole <= 0.05)) < 0.003
    for level in (0.05, 0.1, 0.3, 0.6):
        assert np.mean(stopped <= level) <= level + 3 * math.sqrt(level * (1 - level) / 4000)


def test_too_few_draws_are_refused():
    with pytest.raises(ValueError, match="at least 19 are needed"):
        tally(0.0, [], 18, 0.05)


def chance_of_rejecting(draws, level, step):
    """Follows every count of draws that reach the observed value; `step` is the chance that the next does."""
    looks, enough, open_, rejected = boundaries(draws, level), enough_to_stop(draws, level), {0: 1.0}, 0.0
    for made in range(1, draws + 1):
        after = Counter()
        for reached, chance in open_.items():
            after[reached + 1] += chance * step(reached, made - 1)
            after[reached] += chance * (1 - step(reached, made - 1))
        low, high = looks.get(made, (-1, enough))
        ended = {b for b in after if not low < b < high or made == draws}
        rejected += sum(after[b] for b in ended if (1 + b) / (1 + made) <= level)
        open_ = {b: after[b] for b in after.keys() - ended}
    return rejected


@pytest.mark.parametrize(("draws", "level"), [(999, 0.05), (99, 0.05), (500, 0.1), (1999, 0.01), (30, 0.5)])
def test_stopping_early_keeps_the_level_and_the_power(draws, level):
    size = chance_of_rejecting(draws, level, lambda reached, made: (reached + 1) / (made + 2))
    assert 0.95 * math.floor(level * (draws + 1)) / (draws + 1) < size <= level + 1e-9
    full = stats.binom.cdf(enough_to_stop(draws, level) - 1, draws, level / 2)
    assert chance_of_rejecting(draws, level, lambda *_: level / 2) > full - 0.025


def test_a_clear_answer_takes_few_draws_unless_all_are_asked_for():
    assert tally(9.0, [0.0] * 999, 999, 0.05).draws < 100 and tally(0.0, [9.0] * 999, 999, 0.05).draws == 19
    assert tally(9.0, [0.0] * 999, 999, 0.05, stop_early=False).p_value == 0.001
