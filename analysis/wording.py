"""Curves and numbers in words, as figures, findings and reports write them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from analysis.tables import label
from analysis.tables.alternatives import is_alternative
from analysis.tables.columns import plain_setting

SINUSOID = "own_family.py:sinusoid"  # the model of the study own-family
# K is the number of true units and H the number in the model, as in the paper.
_WORDS = {
    "interval": "Interval scan",
    "bell": "Bell, K = {true_units}",
    "steps": "Exact steps, H = {hidden}",
    "residual-step": "One exact step on the residuals, K = {true_units}",
    "network": "Fitted network, H = {hidden}, K = {true_units}",
    "hartigan": "Hartigan's mixture",
    SINUSOID: "Sinusoid of unknown frequency",
    "conic-conditions": "Random rays, {noise} noise, K = {true_units}, {input_count}-D",
    "conic-expansion": "Eq. 8, {noise} noise, K = {true_units}",
    "regular": "Regular model, d = {dimension}",
    "reduced-rank": "Reduced rank, p = {input_dimension}, q = {outputs}, H = {hidden}, K = {true_units}",
    "tangents": "Scores of {family} tangents",
    "limit": "Limit process, {family}, within ±{within}",
}
FLAWS = {
    "unsigned": "|β| for β",
    "printed-bias": "eq. 15 as printed, without d⁰",
    "cancelling": "surplus units that cancel",
    "printed-norm": "β / N(α), as printed",
    "unnormalised": "a score not divided by N(α)",
    "compact": "a bell that does not narrow",
    "unfitted": "not a critical point",
    "sign": "sign of R reversed",
}
_NETWORK_CASES = {
    "regression": "Tanh unit, squared loss",
    "classifier": "Tanh unit, two inputs, cross-entropy",
    "constructed": "Tanh unit, constructed definite R",
}
_MIXTURE_CASES = {
    "full": "Full covariance",
    "diag": "Diagonal covariance",
    "spherical": "Spherical covariance",
    "ppca": "PPCA, rank 1",
    "fa": "Factor analysis, rank 1",
    "wide": "Fixed covariance, wider than the data",
    "narrow": "Fixed covariance, narrower than the data",
    "mirrored": "Free variance, mirrored data",
}
FAR_SAMPLES = (
    "A far sample draws only what decides the supremum. Except for one step and Hartigan's mixture, far "
    "samples assume a local maximiser, a narrow spike, and so does any δ that rests on them."
)
_OFF = {"with_generalisation": False, "shrinking": False}
_USUAL_REGRESSION = {"sigma": 1, "inputs": "uniform", "noise": "gaussian", "unknown_sigma": False}
_WRITTEN_OUT = 10**9
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
UNITS = {"tanh": "tanh", "relu": "ReLU", "rbf": "RBF"}
_REGRESSIONS = ("interval", "bell", "steps", "residual-step", "network", "regular", SINUSOID)


def subject(settings: Mapping[str, Any]) -> str:
    """A curve in words, or else as its model and settings."""
    settings = {name: plain_setting(value) for name, value in settings.items()}
    if settings.get("model") == "synthetic":
        return f"Synthetic, {_synthetic_mean(settings)}"
    if str(settings.get("model")).startswith("critical-"):
        return _critical_case(settings)
    try:
        if settings["model"] == "mixture":
            return _mixture_case(settings)
        words = _WORDS[settings["model"]].format_map(settings).replace("sqrt", "√n")
    except KeyError:
        return label(_worth_naming(settings))
    if settings["model"] in ("conic-conditions", "conic-expansion"):
        words = words.replace(settings["noise"], settings["noise"].capitalize())
        return f"{words}, with {FLAWS[settings['flaw']]}" if settings.get("flaw") in FLAWS else words
    if settings["model"] == "hartigan" and "bound" in settings:
        return f"{words}, |μ| ≤ {float(settings['bound']):g}"
    return ", ".join([words, *_departures(settings)]) if settings["model"] in _REGRESSIONS else words


def _worth_naming(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Without the defaults of the settings that the package adds, as it does to a user's unit."""
    usual: dict[str, object] = {**_OFF} if "alternative" in settings else {**_OFF, "effect": 0}
    if _USUAL_REGRESSION.keys() <= settings.keys():
        usual |= {**_USUAL_REGRESSION, "input_dimension": 1}
    return {name: value for name, value in settings.items() if name not in usual or value != usual[name]}


def distinguishing(settings: Mapping[str, Any], others: Sequence[Mapping[str, Any]]) -> list[str]:
    """Such as "sigma = 2", for each setting in which one of the `others` differs."""
    return [f"{key} = {own}" for key, own in settings.items() if any(one.get(key) != own for one in others)]


def _departures(settings: Mapping[str, Any]) -> Iterator[str]:
    """What sets a curve apart from tanh units of one input under Gaussian noise of known σ."""
    if settings.get("unit") in ("relu", "rbf"):
        yield f"{UNITS[settings['unit']]} units"
    if (dimension := float(settings.get("input_dimension", 1))) > 1:
        yield f"{dimension:g} inputs"
    if settings.get("noise") == "bernoulli":
        yield "Bernoulli noise"
    if settings.get("unknown_sigma"):
        yield "unknown σ"
    if "bound" in settings:
        yield f"weights within ±{float(settings['bound']):g}"
    if is_alternative(settings):
        yield "under an alternative"


def _mixture_case(settings: Mapping[str, Any]) -> str:
    family = {"t": "Student's t"}.get(settings["family"], settings["family"].replace("-", " ").capitalize())
    words = [f"{family} mixture", f"K = {settings['components']}"]
    words += [f"{settings[name]} {name}" for name in ("trials", "columns") if settings.get(name, 1) != 1]
    words += [f"{settings['covariance']} covariance"] if settings.get("covariance", "full") != "full" else []
    words += ["own truth"] if "truth" in settings else []
    return ", ".join(words + ([f"bound {float(settings['bound']):g}"] if "bound" in settings else []))


def _synthetic_mean(settings: Mapping[str, Any]) -> str:
    factors = []
    for name, term in (("log_power", "log n"), ("loglog_power", "log log n")):
        if power := float(settings[name]):
            factors.append(term if power == 1 else f"({term})^{power:g}")
    return f"{float(settings['scale']):g} {' · '.join(factors)}".strip().replace("-", "−")


def _critical_case(settings: Mapping[str, Any]) -> str:
    case, components = settings["case"], float(settings.get("components", 1))
    words = [_NETWORK_CASES.get(case) or f"{_MIXTURE_CASES[case]}, {float(settings['dimension']):g}-D"]
    words += [f"{components:g} components"] if components > 1 else []
    return ", ".join(words + ([FLAWS[settings["flaw"]]] if settings.get("flaw") in FLAWS else []))


def _power_of_ten(exponent: int) -> str:
    return f"10{str(exponent).translate(_SUPERSCRIPT)}"


def estimate(value: float, se: float, digits: int = 2) -> str:
    """Such as 1.08 ± 0.01, with more digits if the error would otherwise read as 0.

    An error without bound reads ± ∞. One that is missing or exactly 0 is left out.
    """
    if pd.isna(value):
        return "–"
    if _WRITTEN_OUT < abs(value) < math.inf:
        exponent = math.floor(math.log10(abs(value)))
        factor = estimate(value / 10.0**exponent, se / 10.0**exponent, max(digits, 2))
        return f"{f'({factor})' if '±' in factor else factor}×{_power_of_ten(exponent)}"
    if pd.isna(se) or se == 0:
        text = f"{value:z.{digits}f}"
    else:
        if se < 0.5 * 10**-digits:
            digits = min(-math.floor(math.log10(se)), max(digits, 6))
        text = f"{value:z.{digits}f} ± {max(se, 10**-digits):.{digits}f}"
    return text.replace("-", "−").replace("inf", "∞")


def to_error(value: float, se: float, alone: bool = False) -> str:
    """Such as 12.346 ± 0.021: two digits of a finite, positive error, and the value to the same place.

    With `alone`, the error only sets the precision.
    """
    last = int(f"{se:.1e}".partition("e")[2]) - 1
    first = math.floor(math.log10(max(abs(value), se)))
    last, exponent = max(last, first - 14), 0 if -4 <= first < 9 else first  # a float has 15 digits
    places = exponent - last
    parts = [value] if alone else [value, max(se, 10.0**last)]
    text = " ± ".join(f"{round(part / 10.0**exponent, places):z.{max(places, 0)}f}" for part in parts)
    if exponent:
        text = f"{text if alone else f'({text})'}×{_power_of_ten(exponent)}"
    return text.replace("-", "−")


def notation(text: str) -> str:
    """The code's ASCII L_n and U_n as the figures write them."""
    return text.replace("L_n", "Lₙ").replace("U_n", "Uₙ")


def listed(parts: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def percent(probability: float, low: float, high: float) -> str:
    """A share with its 95% interval."""
    return "–" if pd.isna(probability) else f"{probability:.1%} ({100 * low:.1f}–{max(100 * high, 0.1):.1f})"


def level_text(level: float) -> str:
    """Such as 5%, or 1e-9."""
    if level < 1e-3:
        return np.format_float_scientific(level, trim="-", exp_digits=1)
    return f"{100 * level:.9g}%"


def chance_text(chance: float, se: float) -> str:
    """Such as 0.031 ± 0.002, or (2.41 ± 0.12)e-9."""
    if chance >= 1e-3:
        return estimate(chance, se, 3 if chance >= 0.01 else 4)
    exponent = math.floor(math.log10(chance))
    return f"({estimate(chance / 10.0**exponent, se / 10.0**exponent)})e{exponent}"


def size_text(n: float) -> str:
    """10⁴ for a power of ten, and otherwise 3,162 or, above 10⁹, such as 8.11×10¹⁹."""
    factor, exponent = f"{n:.2e}".split("e")
    power = _power_of_ten(int(exponent))
    if n > _WRITTEN_OUT:
        return power if factor == "1.00" else f"{float(factor):g}×{power}"
    return power if n >= 100 and n == 10 ** int(exponent) else f"{n:,.0f}"


def standing(gain: float, se: float) -> str:
    """How a method compares with its rival, given its gain over it: clearly, if by two errors."""
    if abs(gain) > 2 * se:
        return "better than" if gain > 0 else "worse than"
    return "not clearly different from"
