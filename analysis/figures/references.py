"""What each shipped model is compared with. A model that is not named here is drawn without references."""

from collections.abc import Callable, Mapping
from typing import Any

from analysis.tables.alternatives import is_alternative
from asymptotics import laws


def _rank_parameters(settings: Mapping[str, Any]) -> int:
    """The dimension of the matrices of rank H. The weights outnumber it by H²."""
    p, q = int(settings["input_dimension"]), int(settings["outputs"])
    rank = min(int(settings["hidden"]), p, q)
    return rank * (p + q - rank)


def _network_parameters(settings: Mapping[str, Any]) -> int:
    """A ReLU unit's scale can pass to its output weight, so the two count once."""
    each = int(settings.get("input_dimension", 1)) + (1 if settings.get("unit") == "relu" else 2)
    return each * int(settings["hidden"]) + 1


_PARAMETERS: dict[str, Callable[[Mapping[str, Any]], int]] = {
    "interval": lambda settings: 3,  # a height and two ends
    "bell": lambda settings: 4,  # a height, ξ, h and t
    "residual-step": lambda settings: 3,  # a height, a place and a bias
    "steps": lambda settings: 2 * int(settings["hidden"]) + 1,
    "network": _network_parameters,
    "hartigan": lambda settings: 2,
    "regular": lambda settings: int(settings["dimension"]),
    "reduced-rank": _rank_parameters,
}


def parameter_count(settings: Mapping[str, Any]) -> int | None:
    """The degrees of freedom that Wilks's theorem would give, the truth being fully specified."""
    if is_alternative(settings):
        return None
    try:
        return _PARAMETERS[settings["model"]](settings)
    except (KeyError, ValueError):  # another model, or a number of steps that grows with n
        return None


def has_normal_residuals(settings: Mapping[str, Any]) -> bool:
    """Whether a scan sees independent N(0, 1) residuals at distinct inputs, as the known laws assume."""
    return (
        settings.get("noise", "gaussian") == "gaussian"
        and not settings.get("unknown_sigma")
        and not is_alternative(settings)
        and settings.get("inputs", "uniform") in ("uniform", "normal")
    )


def reduced_rank_limit(settings: Mapping[str, Any]) -> laws.ReducedRankLimit | None:
    """None for another model, or for a matrix too large for the law to be computed."""
    if settings.get("model") != "reduced-rank":
        return None
    try:
        sizes = (int(settings[name]) for name in ("input_dimension", "outputs", "hidden", "true_units"))
        return laws.ReducedRankLimit(*sizes)
    except (KeyError, ValueError):
        return None


def reference_laws(settings: Mapping[str, Any]) -> dict[str, Callable[[int], laws.Distribution]]:
    """The known laws of a curve's sup L_n, by name, each as a function of n."""
    if not has_normal_residuals(settings):
        return {}
    match dict(settings):
        case {"model": "interval"}:
            return {"finite-n law": laws.IntervalScan, "Gumbel limit": laws.IntervalLimit}
        case {"model": "steps", "hidden": 1 | "1"}:
            return {"finite-n law": laws.OneStep}
        case {"model": "hartigan"} if "bound" not in settings:
            return {"Gumbel limit": laws.HartiganLimit}
        case {"model": "reduced-rank"} if limit := reduced_rank_limit(settings):
            return {"Wishart limit": lambda n: limit}
    return {}
