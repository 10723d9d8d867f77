"""The claims that `asymptotics verify` judges. A new one is a module with a `CLAIM`, named below."""

from importlib import import_module

from threadpoolctl import threadpool_limits

from analysis.claims.verdict import CAVEAT, Claim, Evidence, Outcome, Tables, Verdict

__all__ = ["CAVEAT", "Claim", "Evidence", "Outcome", "Tables", "Verdict", "all_claims", "judge"]

_MODULES = (
    "theorem_1",
    "theorem_2",
    "equation_8",
    "theorem_3",
    "theorem_4",
    "theorem_5",
    "theorem_3_bernoulli",
    "theorem_4_bernoulli",
    "hartigan",
    "bounded",
    "section_5",
    "slides_theorem_1",
    "slides_theorem_2",
    "slides_corollary_3",
    "slides_theorem_4",
)


def all_claims() -> list[Claim]:
    return [import_module(f"{__name__}.{module}").CLAIM for module in _MODULES]


def judge(tables: Tables) -> list[Verdict]:
    """The verdict on every claim whose studies are all among `tables`."""
    claims = all_claims()
    with threadpool_limits(1):  # on matrices this small, BLAS threads spend seconds waiting for each other
        return [claim.judge(tables) for claim in claims if set(claim.studies) <= set(tables)]
