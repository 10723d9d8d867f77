import math
from itertools import count

import numpy as np
import pytest

from asymptotics.selection.tally import tally


def test_p_is_never_zero_and_failed_draws_count_for_the_null():
    assert tally(5.0, [1.0] * 99, 99, 0.05).p_value == 1 / 100
    counted = tally(5.0, [math.nan, 5.0, 6.0] + [1.0] * 96, 99, 0.05)
    assert (counted.draws, counted.reached, counted.failures, counted.p_value) == (99, 3, 1, 4 / 100)


def test_no_more_draws_are_taken_than_needed():
    values = count()
    assert tally(-1.0, values, 999, 0.05).draws == next(values) == 50


def test_stopping_keeps_the_decision_and_a_valid_p():
    samples = np.random.default_rng(0).random((4000, 100))
    stopped = np.array([tally(row[0], row[1:], 99, 0.05).p_value for row in samples])
    whole = (samples >= samples[:, :1]).mean(axis=1)
    assert np.array_equal(stopped <= 0.05, whole <= 0.05)
    for level in (0.05, 0.1, 0.3, 0.6):
        assert np.mean(stopped <= level) <= level + 3 * math.sqrt(level * (1 - level) / 4000)


def test_too_few_draws_are_refused():
    with pytest.raises(ValueError, match="at least 19 are needed"):
        tally(0.0, [], 18, 0.05)
