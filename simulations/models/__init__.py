"""The models that a study can name. Those in this folder and below it are found without being listed."""

import pkgutil
from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from typing import Any

from pydantic import ValidationError

from simulations.messages import in_one_line, require_known
from simulations.model import SweepModel
from simulations.modelling.user_model import UserModel, is_own


@cache
def available() -> dict[str, type[SweepModel]]:
    modules = [import_module(found.name) for found in pkgutil.walk_packages(__path__, f"{__name__}.")]
    return {
        member.name: member
        for module in modules
        for member in vars(module).values()
        if isinstance(member, type)
        and issubclass(member, SweepModel)
        and member.__module__ == module.__name__
    }


def build(name: str | Callable[..., Any], settings: Mapping[str, Any]) -> SweepModel:
    """One of these models by name, or a user's own. Naming `file.py:function` runs that file."""
    if is_own(name):
        return UserModel.of(name, settings)
    require_known("model", [name], available())
    kind = available()[str(name)]
    require_known(f"setting of {name}", settings, kind.model_fields)
    try:
        return kind(**settings)
    except ValidationError as error:
        raise ValueError(f"{name}: {in_one_line(error)}") from None
