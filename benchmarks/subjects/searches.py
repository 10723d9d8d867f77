"""The searches through their public functions, on sorted inputs, in draws and beside their peers."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

import asymptotics as asy
from asymptotics.numerics.checks import Floats
from benchmarks.peers import searches as peers
from benchmarks.tables import Options, Rows, mean_and_error, number
from benchmarks.timing import draw_seconds, timed

Search = Callable[[Floats, Floats], float]
Draw = Callable[[int, Generator], tuple[Floats, Floats]]

SAMPLES, LARGE = 8, (100_000, 1_000_000)
LABELS = asy.Bernoulli()
TIE = 1e-3


def _noise(n: int, generator: Generator) -> tuple[Floats, Floats]:
    return np.sort(generator.uniform(-1, 1, n)), generator.standard_normal(n)


def _series(n: int, generator: Generator) -> tuple[Floats, Floats]:
    x, noise = _noise(n, generator)
    return x, lfilter([1, 0.3], [1, -0.7], noise)


def _value(search: Callable[..., Any], **settings: Any) -> Search:
    return lambda x, y: search(x, y, **settings).value


def _labelled(output: float) -> tuple[Search, Draw]:
    truth = asy.Network.constant(output)

    def draw(n: int, generator: Generator) -> tuple[Floats, Floats]:
        x = _noise(n, generator)[0]
        return x, LABELS.draw(truth(x), generator)

    return _value(asy.sup_interval, truth=truth, noise=LABELS), draw


def _arma(x: Floats, y: Floats) -> float:
    return asy.sup_arma(y, noise=asy.Gaussian(None)).value


def _steps(hidden: int) -> Search:
    return _value(asy.sup_steps, hidden=hidden)


def in_draws(options: Options) -> Rows:
    """Draws, as the mean of eight samples of noise ± its standard error."""
    yield "search", "n = 1e5", "n = 1e6", "ms at 1e6"
    searches: list[tuple[str, Search, Draw]] = [
        ("interval", _value(asy.sup_interval), _noise),
        ("interval, even labels", *_labelled(0.0)),
        ("interval, rare labels", *_labelled(-4.0)),
        *((f"{hidden} steps", _steps(hidden), _noise) for hidden in (2, 4, 6)),
        ("bell", _value(asy.sup_bell), _noise),
        ("Hartigan", lambda x, z: asy.sup_hartigan(z).value, _noise),
        ("2 tanh units", _value(asy.sup_network), _noise),
        ("3 ReLU units", _value(asy.sup_network, hidden=3, unit="relu"), _noise),
    ]
    generator = np.random.default_rng(options.seed)
    for name, search, draw in searches:
        if options.wants(name):
            search(*draw(LARGE[0], generator))
            pairs = [
                [(timed(search, *draw(n, generator)).seconds, draw_seconds(n)) for _ in range(SAMPLES)]
                for n in LARGE
            ]
            seconds, units = np.array(pairs).transpose(2, 0, 1)
            draws = seconds / units
            yield name, *map(mean_and_error, draws), number(1e3 * seconds[-1].mean())


def beside_peers(options: Options) -> Rows:
    """Means over eight shared samples. The lead is our L_n less the peer's. ARMA has σ profiled."""
    yield "search", "n", "peer", "ours, ms", "peer, ms", "lead", "times faster"
    network, classifier = _value(asy.sup_network), _value(asy.sup_network, noise=LABELS)
    contests: list[tuple[str, int, Search, Draw, peers.Peer]] = [
        ("interval", 100_000, _value(asy.sup_interval), _noise, peers.FOCUS),
        ("interval", 100_000, _value(asy.sup_interval), _noise, peers.DNACOPY),
        *((f"{units} steps", 10_000, _steps(units), _noise, peers.ruptures(units)) for units in (2, 6)),
        *(("2 tanh units", n, network, _noise, peers.mlp_regressor(2)) for n in (100, 1000)),
        ("2 tanh units", 1000, network, _noise, peers.nnet(2)),
        ("2 tanh units, labels", 1000, classifier, _labelled(0.0)[1], peers.mlp_classifier(2)),
        *(("ARMA on noise", n, _arma, _noise, peers.ARIMA_FIT) for n in (100, 10_000)),
        *(("ARMA on a signal", n, _arma, _series, peers.ARIMA_FIT) for n in (100, 10_000)),
    ]
    generator = np.random.default_rng(options.seed)
    for name, n, search, draw, peer in contests:
        if options.wants(name):
            search(*draw(n, generator))
            samples = [draw(n, generator) for _ in range(SAMPLES)]
            ours = np.mean([timed(search, *sample) for sample in samples], axis=0)
            theirs = np.mean([peer.measure(*sample) for sample in samples], axis=0)
            ratio = theirs[0] / ours[0]
            figures = 1e3 * ours[0], 1e3 * theirs[0], round(ours[1] - theirs[1], 3) + 0.0, ratio
            yield name, f"{n:,}", peer.name, *map(number, figures)


def _several_input_sample(
    n: int, inputs: int, signal: bool, labels: bool, generator: Generator
) -> tuple[Floats, Floats]:
    x = generator.uniform(-1, 1, (n, inputs))
    u, v, w = generator.normal(0, (3 / inputs) ** 0.5, (3, inputs)) @ x.T
    mean = signal * (np.sin(2 * u) + v * w / 2)
    return x, LABELS.draw(mean, generator) if labels else mean + generator.standard_normal(n)


def several_inputs(options: Options) -> Rows:
    """`sup_network` beside 20 restarts of `MLPRegressor`, or of `MLPClassifier` for labels. A row has 1 to 4
    units, on noise and on a smooth signal, at n = 100 and 1,000, and 2 units on noise at n = 10,000. A sample
    is short if our L_n is lower by over 0.001."""
    yield "target, inputs", "samples", "short", "short, %", "mean lead in L_n", "share of its time"
    generator = np.random.default_rng(options.seed)
    asy.sup_network(generator.standard_normal((50, 2)), generator.standard_normal(50))
    kinds = [*product((100, 1000), (1, 2, 3, 4), (False, True)), (10_000, 2, False)]
    rows = []
    for labels, inputs in product((False, True), (2, 3, 10)):
        if options.wants(name := f"{'labels' if labels else 'measured'}, {inputs}"):
            peer, noise = (peers.mlp_classifier, LABELS) if labels else (peers.mlp_regressor, asy.Gaussian())
            contests = []
            for n, hidden, signal in kinds:
                x, y = _several_input_sample(n, inputs, signal, labels, generator)
                ours = timed(_value(asy.sup_network, hidden=hidden, noise=noise), x, y)
                theirs = peer(hidden).measure(x, y)
                contests.append((ours.value - theirs.value, ours.seconds, theirs.seconds))
            rows.append(np.array(contests))
            *figures, share = _shortfall(rows[-1])
            yield name, *figures, number(share, 2)
    if rows:
        every = np.concatenate(rows)
        *figures, share = _shortfall(every)
        yield "all", *figures, number(share, 2)


def _shortfall(contests: Floats) -> tuple[int, int, str, str, float]:
    """From rows of the lead, our seconds and the peer's."""
    leads, ours, theirs = contests.T
    short = leads < -TIE
    return (
        len(leads),
        short.sum(),
        mean_and_error(100 * short),
        mean_and_error(leads),
        sum(ours) / sum(theirs),
    )
