"""Values of δ in sup L_n ~ δ log n: two theorems, and our conjectures. The paper gives no value.

Each conjecture counts the extreme observations that surplus units can isolate, at about log n apiece.
"""

from fractions import Fraction
from typing import NamedTuple


class Prediction(NamedTuple):
    delta: Fraction
    at_least: bool  # δ ≥ `delta`, rather than δ = `delta`
    basis: str
    proved: bool = False

    def __str__(self) -> str:
        return f"δ {'≥' if self.at_least else '='} {self.delta}"


INTERVAL_SCAN = Prediction(Fraction(1), False, "Siegmund and Venkatraman's limit law", proved=True)
ONE_STEP = Prediction(Fraction(0), False, "Darling and Erdős's limit law", proved=True)


def conjecture(
    surplus: int, dimension: int = 1, inputs: str = "uniform", unit: str = "tanh", bounded: bool = False
) -> Prediction | None:
    """For `surplus` ≥ 1 units and `dimension` inputs. A user's own input law may have atoms, so has none."""
    if bounded:
        return Prediction(Fraction(0), False, "with bounded weights the score process converges")
    if inputs not in ("uniform", "normal", "disc"):
        return None
    if unit == "rbf":
        return Prediction(Fraction(1), True, "a radial unit isolates any point")
    if unit == "relu" and dimension == 1:
        return Prediction(
            Fraction(surplus // 3), False, "three ReLU units make a hat that isolates one point"
        )
    if dimension == 1 and surplus == 1:
        return Prediction(Fraction(0), False, "one unit is one change point, which gives log log n")
    if dimension == 1:
        return Prediction(Fraction(surplus // 2), False, "each pair of units isolates one extreme point")
    if surplus >= (3 if unit == "relu" else 2):
        return Prediction(Fraction(dimension), True, "a thin slab passes through any p points of p inputs")
    if (dimension, inputs) == (2, "disc"):
        return Prediction(Fraction(1, 3), True, "a half-plane isolates any of the hull's n^(1/3) vertices")
    return None
