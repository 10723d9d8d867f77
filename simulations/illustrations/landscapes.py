"""The loss around a critical line, and gradient descent near one, as the tables behind two figures."""

import numpy as np
import pandas as pd

from asymptotics.hierarchy.networks import critical_line
from asymptotics.networks.tanh import Network
from simulations.modelling.trials.small_fits import constructed

RATE, STEPS = 0.4, 1200


def landscape() -> pd.DataFrame:
    """The loss above the constructed line with R = 0.1 I, as the copies' slopes a move apart.

    Columns: rho, apart, excess, and the kind of the line's point at rho.
    """
    line = constructed(np.linspace(-3, 3, 60), 0.1).line
    rows = [
        (rho, apart, line.objective(line.parameters(rho, [apart, 0.0])) - line.loss, line.kind(rho))
        for rho in np.linspace(-0.5, 1.5, 41)
        for apart in np.linspace(-0.005, 0.005, 21)
    ]
    return pd.DataFrame(rows, columns=["rho", "apart", "excess", "kind"])


def plateau() -> pd.DataFrame:
    """Gradient descent on two units that start almost equal, towards a staircase of two units.

    Columns: start (the first distance between the units), step, loss and distance, and the line's loss.
    """
    x = np.linspace(-2, 2, 40)
    y = Network([8.0, 8.0], [1.0, 1.0], [-4.0, 4.0])(x)
    line = critical_line(Network([1.0], [2.0], [0.0]), x, y, refine=True)
    objective, rows = line.objective, []
    for start in (1e-1, 1e-2, 1e-3):
        theta = line.parameters(0.5, [0.0, start])
        theta.alpha[:] *= 0.6  # so that the descent has first to reach the line
        for step in range(STEPS):
            distance = np.linalg.norm(theta.beta[0] - theta.beta[1])
            rows.append((start, step, objective(theta) / len(x), distance))
            theta = objective.moved(theta, -RATE / len(x) * objective.gradient(theta))
    return pd.DataFrame(rows, columns=["start", "step", "loss", "distance"]).assign(line=line.loss / len(x))
