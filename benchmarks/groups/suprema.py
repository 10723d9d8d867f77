"""The searches, through their public functions, on sorted inputs and pure noise.

A peer appears at the sizes where it ends within seconds.
"""

from collections.abc import Callable

import asymptotics as asy
from benchmarks import peers
from benchmarks.harness import Benchmark

LARGE = (100_000, 1_000_000)
MOST_DRAWS_FOR_STEPS = {2: 10, 4: 40, 6: 60}


def _value(search: Callable[..., asy.Supremum], **options: int) -> Callable[..., float]:
    return lambda x, y: search(x, y, **options).value


def _bound(model: str) -> Callable[..., float]:
    return lambda x, y: asy.upper_bound(x, y, model)


def _steps(hidden: int, most_draws: float) -> list[Benchmark]:
    name, run = f"steps-{hidden}", _value(asy.sup_steps, hidden=hidden)
    beside_peer = Benchmark(name, 10_000, run, peers=(peers.ruptures(hidden),))
    return [beside_peer, *(Benchmark(name, n, run, most_draws) for n in LARGE)]


_NETWORK = _value(asy.sup_network, hidden=2)

BENCHMARKS = [
    *(
        Benchmark("interval", n, _value(asy.sup_interval), 1.5, (peers.focus(), peers.dnacopy()))
        for n in LARGE
    ),
    *(benchmark for goal in MOST_DRAWS_FOR_STEPS.items() for benchmark in _steps(*goal)),
    *(Benchmark("bell", n, _value(asy.sup_bell), 75) for n in LARGE),
    Benchmark("hartigan", 100, lambda x, z: asy.sup_hartigan(z).value),
    *(Benchmark("hartigan", n, lambda x, z: asy.sup_hartigan(z).value, 5) for n in LARGE),
    Benchmark("network-2", 1000, _NETWORK, peers=(peers.mlp_regressor(2, most_share=0.1), peers.nnet(2))),
    *(Benchmark("network-2", n, _NETWORK, 300) for n in LARGE),
    *(
        Benchmark(f"upper-{model}", n, _bound(model))
        for model in ("one-unit", "bell", "two-units")
        for n in LARGE
    ),
]
