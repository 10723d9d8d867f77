"""What every search returns."""

from dataclasses import dataclass
from typing import Generic, TypeVar

Witness = TypeVar("Witness", covariant=True)


@dataclass(frozen=True)
class Supremum(Generic[Witness]):
    """sup L_n (not 2 L_n) and the fitted model that attains it. Unless `exact`, it is a lower bound."""

    value: float
    exact: bool
    witness: Witness
