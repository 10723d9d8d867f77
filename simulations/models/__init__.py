"""The models that a study can name. Each file here defines one, and is found without being listed."""

import pkgutil
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import Any

from pydantic import ValidationError

from simulations.messages import in_one_line, require_known
from simulations.model import Model


@cache
def available() -> dict[str, type[Model]]:
    modules = [import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)]
    return {
        member.name: member
        for module in modules
        for member in vars(module).values()
        if isinstance(member, type) and issubclass(member, Model) and member.__module__ == module.__name__
    }


def build(name: str, settings: Mapping[str, Any]) -> Model:
    require_known("model", [name], available())
    kind = available()[name]
    require_known(f"setting of {name}", settings, kind.model_fields)
    try:
        return kind(**settings)
    except ValidationError as error:
        raise ValueError(f"{name}: {in_one_line(error)}") from None
