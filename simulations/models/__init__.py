"""The models that a study can name. Those in this folder and below it are found without being listed."""

import pkgutil
from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from typing import Any

from pydantic import ValidationError

from asymptotics.suprema.family.tangents import DensityFamily
from asymptotics.suprema.family.units import UnitFamily
from simulations.messages import in_one_line, require_known
from simulations.model import SweepModel
from simulations.modelling.own.code import Code
from simulations.modelling.own.model import OwnModel, UserModel, is_own
from simulations.modelling.own_family import TangentModel, UnitModel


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
    try:
        if is_own(name):
            code = _code(name)
            name = code.name
            return _own_kind(code).of(code, settings)
        require_known("model", [name], available())
        kind = available()[str(name)]
        require_known(f"setting of {name}", settings, kind.model_fields)
        return kind(**settings)
    except ValidationError as error:
        raise ValueError(f"{name}: {in_one_line(error)}") from None


def reads_input_law(name: Any) -> bool:
    """Whether the package gives the setting `inputs` its meaning. A plain function gets it as it is."""
    return not is_own(name) or _own_kind(_code(name)) is UnitModel


def _code(name: str | Callable[..., Any]) -> Code:
    return Code.in_file(name) if isinstance(name, str) else Code.of(name)


def _own_kind(code: Code) -> type[OwnModel]:
    if isinstance(code.function, UnitFamily):
        return UnitModel
    return TangentModel if isinstance(code.function, DensityFamily) else UserModel
