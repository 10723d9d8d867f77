"""sup L_n over a whole network with H units, against a truth of K <= H units (the paper's eqs. 12-13).

The maximiser is made of spikes that training from random weights never finds; `growth` looks for them.
"""

from typing import Any

from numpy.typing import ArrayLike

from asymptotics._checks import whole_number
from asymptotics.network import Layer, Network
from asymptotics.noise import STANDARD_NOISE, Noise
from asymptotics.radial import RBFNetwork
from asymptotics.suprema.bell import checked_bound
from asymptotics.suprema.growth import Search, growing_networks
from asymptotics.suprema.line_search import LineSearch
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.sample import Sample, prepare
from asymptotics.training.weights import Form, weights_of

MOST_UNITS, MOST_INPUTS = 32, 64
UNITS: dict[str, type[Layer]] = {"tanh": Network, "rbf": RBFNetwork}


def sup_network(
    x: ArrayLike,
    y: ArrayLike,
    hidden: int = 2,
    truth: Layer | None = None,
    noise: Noise = STANDARD_NOISE,
    *,
    unit: str = "tanh",
    bound: float | None = None,
) -> Supremum[Any]:
    """A lower bound on sup L_n over networks of `hidden` units, with the true units refitted too.

    x is (n,) or (n, inputs). The value never falls as `hidden` grows. With one input and tanh units
    it is never below `sup_steps` (for a constant truth) or
    `sup_bell` (with two surplus units or more). With `unit="rbf"`, truth and witness are `RBFNetwork`s.
    A `bound` holds every a and c of a tanh network within [-bound, bound]; output weights stay free.
    """
    if unit not in UNITS:
        raise ValueError(f"unit must be one of {', '.join(map(repr, UNITS))}, not {unit!r}")
    if unit != "tanh" and bound is not None:
        raise ValueError("bound applies only to tanh units")
    sample = prepare(x, y, truth, noise, UNITS[unit], MOST_INPUTS)
    truth = sample.truth
    form = Form(unit == "rbf", noise.binary, False, checked_bound(bound))
    hidden = whole_number("hidden", hidden, 0)
    if hidden < truth.hidden:
        raise ValueError(f"hidden is {hidden}, fewer than the {truth.hidden} units of the truth")
    if hidden > MOST_UNITS:
        raise ValueError(f"hidden must be at most {MOST_UNITS}, not {hidden}; sup_steps has no such limit")
    if abs(weights_of(truth)[:, 1:]).max() > form.bound:
        raise ValueError(f"truth has an a or a c beyond the bound of {bound}")
    path = growing_networks(search_for(sample, form))
    return sample.reported(next(best for best in path if best.witness.hidden == hidden))


def search_for(sample: Sample, form: Form) -> Search[Any]:
    if sample.x.ndim == 1:
        return LineSearch(sample, form)
    from asymptotics.suprema.cloud import CloudSearch  # SciPy is slow to load

    return CloudSearch(sample, form)
