"""`ConicMLPRegressor` beside MLPRegressor and R's nnet."""

import numpy as np
from sklearn import datasets
from sklearn.model_selection import train_test_split

import asymptotics as asy
from asymptotics.numerics.checks import Floats
from benchmarks.peers import training as peers
from benchmarks.tables import Options, Rows, mean_and_error, number
from benchmarks.timing import stopwatch, timed

SEEDS = range(1000, 1008)  # they played no part in choosing the defaults
SHAPES, STEPS = ((100, 1, 4), (300, 3, 10), (10_000, 10, 10)), 30
FRIEDMAN_NOISE = {"friedman1": 1.0, "friedman2": 125.0, "friedman3": 0.1}


def _ours(x: Floats, y: Floats, hidden: int, seed: int, descent: int) -> float:
    model = asy.ConicMLPRegressor(
        hidden, penalty="weight_decay", strength=1.0, sigma=peers.SIGMA, decay_biases=False,
        standardize=False, init="random", max_iter=descent, random_state=seed,
    )  # fmt: skip
    return model.fit(x, y).objective_


def _random_network_sample(n: int, inputs: int, hidden: int, seed: int) -> tuple[Floats, Floats]:
    generator = np.random.default_rng([seed, n])
    x, a = generator.standard_normal((n, inputs)), generator.standard_normal((inputs, hidden))
    b, c = generator.standard_normal((2, hidden))
    return x, np.tanh(1.5 * x @ a / inputs**0.5 + c) @ b / hidden**0.5 + generator.normal(0, peers.SIGMA, n)


def training(options: Options) -> Rows:
    """Training at a fixed penalty, over eight seeds. All minimise RSS / (2σ²) + (‖a‖² + ‖b‖²) / 2 from one
    random start, on a random network plus noise with σ = 0.1; the peers keep their default stopping rules. A
    cell has the mean ms, and the objective's excess over the first column's ± its standard error. The share
    is the first column's time over the faster peer's."""
    contenders = f"ours, {STEPS} steps", "ours, converged", "MLPRegressor", "nnet"
    yield "n, inputs, H", *contenders, "share"
    for n, inputs, hidden in SHAPES:
        rows = []
        for seed in SEEDS:
            job = (*_random_network_sample(n, inputs, hidden, seed), hidden, seed)
            _ours(*job, 1)
            ours = [timed(_ours, *job, most) for most in (STEPS, 1000)]
            rows.append([*ours, peers.mlp_regressor(*job), peers.nnet(*job)])
        seconds, values = np.array(rows).T
        times, excess = 1e3 * seconds.mean(axis=1), values - values[0]
        cells = (f"{number(times[k])}; {mean_and_error(excess[k])}" for k in (1, 2, 3))
        share = times[0] / np.nanmin(times[2:])
        yield f"{n}, {inputs}, {hidden}", number(times[0]), *cells, number(share, 2)


def _split(problem: str, seed: int) -> list[Floats]:
    if problem == "diabetes":
        return train_test_split(*datasets.load_diabetes(return_X_y=True), random_state=seed)
    x, y = getattr(datasets, f"make_{problem}")(2200, noise=FRIEDMAN_NOISE[problem], random_state=seed)
    return [x[:200], x[200:], y[:200], y[200:]]


def prediction(options: Options) -> Rows:
    """Test error with the defaults and four units, over eight seeds. `MLPRegressor` has standardised X and y,
    and chooses among eight values of `alpha` by five-fold cross-validation. Changes in error are paired,
    in % ± their standard error.
    Diabetes is split 3 to 1; the Friedman problems have 200 training and 2,000 test rows."""
    yield "data", "MLPRegressor: squared error", "conic", "weight decay", "times faster"
    for problem in ("diabetes", *FRIEDMAN_NOISE):
        rows = []
        for seed in SEEDS:
            x, new_x, y, new_y = _split(problem, seed)
            for model in (
                peers.cross_validated(4, seed),
                asy.ConicMLPRegressor(random_state=seed),
                asy.ConicMLPRegressor(penalty="weight_decay", random_state=seed),
            ):
                with stopwatch() as elapsed:
                    squares = (model.fit(x, y).predict(new_x) - new_y) ** 2
                rows.append([squares.mean(), elapsed.cpu])
        errors, seconds = np.reshape(rows, (len(SEEDS), 3, 2)).T
        changes = 100 * (errors[1:] - errors[0]) / errors[0].mean()
        ratio = number(seconds[0].sum() / seconds[1].sum(), 2)
        yield problem, number(errors[0].mean()), *map(mean_and_error, changes), ratio
