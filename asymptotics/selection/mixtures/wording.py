"""A specification by name, and in words."""

from asymptotics.mixtures.families.discrete.table import DISCRETE
from asymptotics.mixtures.specification import Column, Specification

_WORDS = {"t": "Student t", "lognormal": "log-normal", "shifted-lognormal": "shifted log-normal"}
_WORDS |= {name: kind.words for name, kind in DISCRETE.items()}
_MOST_NAMED = 4


def column_family(column: Column, model: Specification) -> str:
    if column.family == "normal" and model.heavy_tails:
        return "t"
    return f"shifted-{column.family}" if column.family == "lognormal" and column.estimated else column.family


def _by_family(model: Specification, names: list[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for column, name in zip(model.columns, names, strict=True):
        found.setdefault(column_family(column, model), []).append(name)
    return found


def family_name(model: Specification) -> str:
    """Several families are joined by "+"."""
    return (
        "regression"
        if model.inputs
        else "+".join(dict.fromkeys(column_family(one, model) for one in model.columns))
    )


def description(model: Specification, names: list[str]) -> str:
    if model.inputs:
        return f"linear regressions with {'Student t' if model.heavy_tails else 'normal'} errors"
    families, d = _by_family(model, names), len(model.measured)
    main, *others = sorted(families, key=lambda family: -len(families[family]))
    exceptions = []
    for family in others:
        own = families[family]
        listed = ", ".join(map(repr, own)) if len(own) <= _MOST_NAMED else f"{len(own)} columns"
        exceptions.append(f"{_WORDS.get(family, family)} for {listed}")
    words = _WORDS.get(main, main) + f" (but {'; '.join(exceptions)})" * bool(others)
    if d == 1:
        return f"{words} with {'a shared variance' if model.covariance.shared else 'free variances'}"
    return words + f" with {model.covariance.words}" * (d > 0) + f" of rank {model.rank}" * (model.rank > 0)
