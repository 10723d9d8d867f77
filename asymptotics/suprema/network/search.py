"""sup L_n over a whole network with H units, against a truth of K <= H units (the paper's eqs. 12-13).

The maximiser is made of spikes that training from random weights never finds; `growth` looks for them.
"""

from typing import Any

from numpy.typing import ArrayLike

from asymptotics.networks.form import Form, checked_bound
from asymptotics.networks.layer import Layer
from asymptotics.networks.noise import STANDARD_NOISE, Noise
from asymptotics.networks.passes import KINDS, network_kind
from asymptotics.numerics.checks import whole_number
from asymptotics.suprema.network.growth import Search, growing_networks
from asymptotics.suprema.network.one_input.search import OneInputSearch
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.sample import Sample, prepare

MOST_UNITS, MOST_INPUTS = 32, 64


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

    x is (n,) or (n, inputs). The value never falls as `hidden` grows. With one input and tanh units it is
    never below `sup_steps` (for a constant truth) or `sup_bell` (with two surplus units or more). With
    `unit="relu"` or `"rbf"`, truth and witness are `ReLUNetwork`s or `RBFNetwork`s.
    A `bound` holds every a and c of a tanh network within [-bound, bound]; output weights stay free.
    """
    kind = network_kind(unit)
    if bound is not None and unit != "tanh":
        raise ValueError("bound applies only to tanh units")
    for name, other in KINDS.items():
        if isinstance(truth, other) and other is not kind:
            raise TypeError(
                f"truth must be a {kind.__name__} with unit={unit!r}: a {other.__name__} needs unit={name!r}"
            )
    sample = prepare(x, y, truth, noise, kind, MOST_INPUTS)
    truth = sample.truth
    form = Form(kind.unit, noise.binary, False, checked_bound(bound))
    hidden = whole_number("hidden", hidden, 0)
    if hidden < truth.hidden:
        raise ValueError(f"hidden is {hidden}, fewer than the {truth.hidden} units of the truth")
    if hidden > MOST_UNITS:
        raise ValueError(f"hidden must be at most {MOST_UNITS}, not {hidden}; sup_steps has no such limit")
    if abs(truth.weights()[:, 1:]).max() > form.bound:
        raise ValueError(f"truth has an a or a c beyond the bound of {bound}")
    return sample.reported(best_network(sample, hidden, form))


def best_network(sample: Sample, hidden: int, form: Form) -> Supremum[Any]:
    return next(best for best in growing_networks(search_for(sample, form)) if best.witness.hidden == hidden)


def search_for(sample: Sample, form: Form) -> Search[Any]:
    if sample.x.ndim == 1:
        return OneInputSearch(sample, form)
    from asymptotics.suprema.network.several_inputs.search import SeveralInputsSearch  # SciPy is slow to load

    return SeveralInputsSearch(sample, form)
