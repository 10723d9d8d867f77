"""A user's own model: a plain function of (n, generator, settings) that returns one replicate.

A folder stores its name, settings, digests and rows, and none of its code.

Measures are stored as floats, with True as 1, and may be infinite. A sweep stores any finite value, but the
analyses refuse numbers beyond 1e140, whose variances overflow.
"""

import copy
import inspect
import json
import numbers
import reprlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from numpy.random import Generator
from pydantic import ConfigDict, PrivateAttr

from asymptotics.numerics.sizes import LARGEST_N
from asymptotics.suprema.result import Supremum
from simulations.model import Law, SweepModel
from simulations.modelling.own.code import Code, explained
from simulations.modelling.own.digest import unwrapped
from simulations.runner import Outcome

COLUMNS = ("model", "key", "n", "replicate", "value", "exact", "error", "drawn", "seconds")


class ModelError(Exception):
    """A replicate's failure in a user's function."""


def is_own(model: object) -> bool:
    """Whether a study's `model` is a function or names one, and so is none of the package's."""
    return callable(model) or (isinstance(model, str) and (":" in model or model.endswith(".py")))


class OwnModel(SweepModel):
    """A model named after a user's code. The settings that it passes on are kept as extra fields."""

    model_config = ConfigDict(extra="allow")
    is_supremum = True
    _code: Code = PrivateAttr()

    @classmethod
    def of(cls, code: Code, settings: Mapping[str, Any]) -> Self:
        fields = cls.model_fields
        model = cls.model_validate(
            {name: value if name in fields else _plain(name, value) for name, value in settings.items()}
        )
        model._code = code
        return model

    @property
    def name(self) -> str:  # type: ignore[override]
        return self._code.name

    @property
    def summary(self) -> str:  # type: ignore[override]
        function = unwrapped(self._code.function)
        described = inspect.getdoc(function) if hasattr(function, "__name__") else None
        return " ".join((described or "A user's own model.").split("\n\n")[0].split())

    @property
    def law(self) -> Law:
        return Law(None, "none stated")

    @property
    def own_functions(self) -> dict[str, Callable[..., Any]]:
        return {self.name: self._code.function}

    def extra_settings(self) -> dict[str, Any]:
        """A copy, so that a function that alters its settings cannot affect later replicates."""
        return copy.deepcopy(self.model_extra or {})

    @contextmanager
    def running(self) -> Iterator[None]:
        """Around the user's code, so that an error names its line."""
        try:
            yield
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            # The runner tells a fault of the machine by this cause.
            raise ModelError(explained(error, self.name.rpartition(":")[0])) from error


class UserModel(OwnModel):
    largest_n = LARGEST_N  # the function may not hold a sample at all

    def memory(self, n: int) -> int:
        """Only its author knows, so no n is refused for it."""
        return 2**20

    def replicate(self, n: int, generator: Generator) -> Outcome:
        with self.running():
            result = self._code.function(n, generator, self.extra_settings())
        return _outcome(result, self.model_extra or {})


def _plain(name: Any, value: Any) -> Any:
    """The value as a folder stores it, so that a resumed sweep passes the same."""
    if not isinstance(name, str) or name in COLUMNS:
        raise ValueError(f"A setting cannot be called {name!r}: use a text other than {', '.join(COLUMNS)}")
    try:
        return json.loads(json.dumps(value, allow_nan=False, default=lambda array: array.tolist()))
    except (TypeError, ValueError, AttributeError):
        raise ValueError(
            f"The setting {name} must be made of finite numbers, texts, lists and tables, "
            f"not {reprlib.repr(value)}"
        ) from None


def _outcome(result: Any, settings: Mapping[str, Any]) -> Outcome:
    measures = dict(result) if isinstance(result, Mapping) else {"value": result}
    if "value" not in measures:
        raise ModelError(f"the function's mapping has no 'value', only {reprlib.repr(list(measures))}")
    value = measures.pop("value")
    exact = measures.pop("exact", isinstance(value, Supremum) and value.exact)
    if not isinstance(exact, bool | np.bool_):
        raise ModelError(f"exact must be True or False, not {reprlib.repr(exact)}")
    for name in measures:
        if not isinstance(name, str) or name in COLUMNS or name in settings:
            raise ModelError(f"a measure needs a name that no setting or other column has, not {name!r}")
    return Outcome(
        _number("value", value.value if isinstance(value, Supremum) else value),
        bool(exact),
        {name: _number(name, measure) for name, measure in measures.items()},
        witness=value.witness if isinstance(value, Supremum) else None,
    )


def _number(name: str, value: Any) -> float:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if not isinstance(value, numbers.Real | np.bool_):
        raise ModelError(f"the function's {name} must be a number, not {reprlib.repr(value)}")
    return float(value)
