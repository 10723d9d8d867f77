"""Hartigan's mixture (1 - p) N(0, 1) + p N(μ, 1): sup L_n diverges, but only like log log n.

The limit law has the coefficient 1/2. The rule does not ask for it, because that limit is still far off at
n = 1e15, where its median is negative and sup L_n is not.
"""

from analysis.claims.cases import replicates_of
from analysis.claims.claim import Claim, Curves, each_of
from analysis.claims.growth_rules import grows_like_log_log
from analysis.summaries import means

PARTS = ("hartigan", "hartigan-far")  # one curve, over two ranges of n

CLAIM = Claim(
    name="hartigan",
    title="Hartigan's mixture: it grows like log log n",
    statement="When (1 − p) N(0, 1) + p N(μ, 1) is fitted to N(0, 1) with μ unbounded, sup L_n diverges, "
    "but only like log log n. The values come from a scan over μ, which matches a brute-force search in "
    "tests but proves no upper bound.",
    rule=grows_like_log_log,
    cases=(Curves(PARTS),),
    controls=each_of("regular", "interval", "slowly-converging", "synthetic-near-loglog"),
    tables=lambda tables: {"Mean of sup L_n": means(replicates_of(tables, PARTS))},
)
