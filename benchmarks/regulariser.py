"""`ConicMLPRegressor` beside MLPRegressor and R's nnet: `python -m benchmarks.regulariser speed|error`."""

import argparse
import time
import warnings
from functools import partial

import numpy as np
from sklearn import datasets
from sklearn.compose import TransformedTargetRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from asymptotics.estimators.mlp import ConicMLPRegressor
from benchmarks.harness import Timing, timed
from benchmarks.mixture_peers import ABSENT, _rscript
from benchmarks.peers import _has_r_package

SIGMA = 0.1  # the objective is RSS / (2 sigma^2) + (|a|^2 + |b|^2) / 2
STEPS = {(100, 1, 4): 30, (300, 3, 10): 30, (10_000, 10, 10): 30}

# A logistic unit's weights are twice the tanh unit's, and nnet minimises RSS + sum(decay * weights^2).
_NNET = """
library(nnet); set.seed({seed}); p <- {inputs}; H <- {hidden}
table <- matrix(readBin("sample", "double", file.size("sample") / 8), ncol = p + 1, byrow = TRUE)
x <- table[, 1:p, drop = FALSE]; y <- table[, p + 1]
decay <- {variance} / 4 * c(rep(c(0, rep(1, p)), H), 0, rep(1, H))
run <- function() nnet(x, y, size = H, linout = TRUE, trace = FALSE, decay = decay)$value
if (nrow(x) < 1e4) for (warming in 1:3) run()
cpu <- function() sum(proc.time()[1:2])
start <- cpu(); calls <- 0
repeat {{ value <- run(); calls <- calls + 1; if (cpu() - start > 0.05) break }}
cat((cpu() - start) / calls, value / 2 / {variance})
"""


def _ours(x: np.ndarray, y: np.ndarray, hidden: int, seed: int, steps: int) -> float:
    model = ConicMLPRegressor(
        hidden, penalty="weight_decay", strength=1.0, sigma=SIGMA, decay_biases=False, standardize=False,
        init="random", max_iter=steps, random_state=seed,
    )  # fmt: skip
    return model.fit(x, y).objective_


def _scikit_learn(x: np.ndarray, y: np.ndarray, hidden: int, seed: int) -> float:
    model = MLPRegressor(
        hidden_layer_sizes=hidden, activation="tanh", solver="lbfgs", alpha=SIGMA**2, random_state=seed
    )
    return float(model.fit(x, y).loss_ * len(y) / SIGMA**2)


def _nnet(x: np.ndarray, y: np.ndarray, hidden: int, seed: int) -> Timing:
    if not _has_r_package("nnet"):
        return ABSENT
    program = _NNET.format(seed=seed, inputs=x.shape[1], hidden=hidden, variance=SIGMA**2)
    return Timing(*map(float, _rscript(program, np.column_stack([x, y])).split()))


def _mean(values: np.ndarray) -> str:
    return f"{values.mean():.4g} ± {values.std(ddof=1) / len(values) ** 0.5:.2g}"


def speed(seeds: range) -> None:
    for (n, inputs, hidden), steps in STEPS.items():
        rows = []
        for seed in seeds:
            generator = np.random.default_rng([seed, n])
            x, a = generator.standard_normal((n, inputs)), generator.standard_normal((inputs, hidden))
            b, c = generator.standard_normal((2, hidden))
            y = np.tanh(1.5 * x @ a / inputs**0.5 + c) @ b / hidden**0.5 + generator.normal(0, SIGMA, n)
            job = (x, y, hidden, seed)
            _ours(*job, 1)
            ours = [timed(_ours, *job, most) for most in (steps, 1000)]
            rows.append([*ours, timed(_scikit_learn, *job), _nnet(*job)])
        seconds, values = np.array(rows).T
        print(f"(n, inputs, H) = {n, inputs, hidden}")
        for k, name in enumerate([f"{steps} steps", "converged", "MLPRegressor", "nnet"]):
            excess = values[k] - values[0]
            print(f"  {name:13} {_mean(1e3 * seconds[k])} ms; objective {values[k].mean():.5g},", end=" ")
            print(f"above the first by {_mean(excess)}, and not below it in {np.sum(excess > -0.01)}")


def _split(problem: str, seed: int) -> list[np.ndarray]:
    if problem == "diabetes":
        return train_test_split(*datasets.load_diabetes(return_X_y=True), random_state=seed)
    noise = {"friedman1": 1.0, "friedman2": 125.0, "friedman3": 0.1}[problem]
    x, y = getattr(datasets, f"make_{problem}")(2200, noise=noise, random_state=seed)
    return [x[:200], x[200:], y[:200], y[200:]]


def _cross_validated(hidden: int, seed: int) -> TransformedTargetRegressor:
    network = MLPRegressor(hidden_layer_sizes=hidden, activation="tanh", solver="lbfgs", random_state=seed)
    search = GridSearchCV(network, {"alpha": np.logspace(-2, 1.5, 8)}, scoring="neg_mean_squared_error")
    return TransformedTargetRegressor(make_pipeline(StandardScaler(), search), transformer=StandardScaler())


def error(seeds: range, hidden: int = 4) -> None:
    ours = partial(ConicMLPRegressor, hidden)
    for problem in ("diabetes", "friedman1", "friedman2", "friedman3"):
        rows = []
        for seed in seeds:
            x, new_x, y, new_y = _split(problem, seed)
            for model in (
                _cross_validated(hidden, seed),
                ours(random_state=seed),
                ours(penalty="weight_decay", random_state=seed),
            ):
                start = time.process_time()
                squares = (model.fit(x, y).predict(new_x) - new_y) ** 2
                rows.append([squares.mean(), time.process_time() - start])
        errors, seconds = np.reshape(rows, (len(seeds), 3, 2)).T
        for k, name in enumerate(["MLPRegressor", "conic", "weight decay"]):
            change = _mean(100 * (errors[k] - errors[0]) / errors[0].mean())
            print(
                f"{problem:10} {name:13} {errors[k].mean():.5g} ({change} %) {seconds[k].mean():.3f} s",
                flush=True,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("goal", choices=["speed", "error"])
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--seeds", type=int, default=10)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)
    with threadpool_limits(1):
        {"speed": speed, "error": error}[arguments.goal](
            range(arguments.first_seed, arguments.first_seed + arguments.seeds)
        )
