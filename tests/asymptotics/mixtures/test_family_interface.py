import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import special, stats


def test_em_and_growth_serve_a_family_that_they_have_never_seen(tmp_path):
    # A cache of its own: the package's must not come to name a class of the tests.
    command = [sys.executable, Path(__file__).with_name("poisson_family.py")]
    printed = subprocess.check_output(command, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)})
    counts, components, likelihood = map(np.array, json.loads(printed))
    weights, rates = components[components[:, 1].argsort()].T
    np.testing.assert_allclose(rates, [2, 15, 60], rtol=0.1)
    np.testing.assert_allclose(weights, 1 / 3, atol=0.02)
    plain = np.log(stats.poisson.pmf(counts[:, None], rates) @ weights).sum()
    assert likelihood - special.gammaln(counts + 1).sum() == pytest.approx(plain)
