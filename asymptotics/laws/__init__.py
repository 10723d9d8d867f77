"""Reference laws of L = sup L_n (not 2 L_n), each with `cdf`, `sf`, `quantile`, `isf` and `mean`."""

from asymptotics.laws.distribution import ChiSquare, Distribution
from asymptotics.laws.reduced_rank import ReducedRankLimit
from asymptotics.laws.scans import (
    HartiganLimit,
    IntervalLimit,
    IntervalScan,
    LargestResidual,
    OneStep,
    overshoot,
    scan_constant,
)

__all__ = [
    "ChiSquare",
    "Distribution",
    "HartiganLimit",
    "IntervalLimit",
    "IntervalScan",
    "LargestResidual",
    "OneStep",
    "ReducedRankLimit",
    "overshoot",
    "scan_constant",
]
