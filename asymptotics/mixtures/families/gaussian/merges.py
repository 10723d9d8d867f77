"""Two Gaussian components made one, and which two lose least by it."""

import numpy as np

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import any_bool, kernel
from asymptotics.numerics.linalg import whiten


@kernel
def merged(moments: Floats, kept: int, gone: int) -> Floats:
    """The moments with two components made one. Any rows below the covariance are averaged."""
    result = np.empty((len(moments) - 1, moments.shape[1], moments.shape[2]))
    share = moments[gone, 0, 0] / (moments[gone, 0, 0] + moments[kept, 0, 0])
    for k in range(len(result)):
        source = k + (k >= gone)
        part = share if source == kept else 0.0
        for a in range(moments.shape[1]):
            for b in range(moments.shape[2]):
                result[k, a, b] = moments[source, a, b] + part * (moments[gone, a, b] - moments[source, a, b])
                if 0 < a < moments.shape[2] and b:
                    apart = moments[gone, a, 0] - moments[source, a, 0]
                    result[k, a, b] += (
                        part * (1 - part) * apart * (moments[gone, b, 0] - moments[source, b, 0])
                    )
        result[k, 0, 0] = moments[source, 0, 0] + (moments[gone, 0, 0] if source == kept else 0.0)
    return result


@kernel
def merge_scores(moments: Floats, covariances: Floats) -> Floats:
    """For each pair, flat, minus a bound on the likelihood that merging it loses (Runnalls 2007)."""
    size, d = covariances.shape[:2]
    scores, scratch, both = np.full(size * size, -np.inf), np.zeros((d, d)), np.empty((d, d))
    halves = [whiten(covariance, any_bool(False), scratch) for covariance in covariances]
    for j in range(size):
        for k in range(j):
            first, second = moments[j, 0, 0], moments[k, 0, 0]
            part = second / (first + second)
            for a in range(d):
                for b in range(a + 1):
                    apart = (moments[j, 1 + a, 0] - moments[k, 1 + a, 0]) * (
                        moments[j, 1 + b, 0] - moments[k, 1 + b, 0]
                    )
                    both[a, b] = (1 - part) * (covariances[j, a, b] + part * apart) + part * covariances[
                        k, a, b
                    ]
            joint = (first + second) * whiten(both, any_bool(False), scratch)
            scores[j * size + k] = first * halves[j] + second * halves[k] - joint
    return scores
