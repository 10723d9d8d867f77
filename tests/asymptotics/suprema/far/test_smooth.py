"""The net, the window and the background of the smooth classes, each against its plain definition."""

import numpy as np
import pytest
from scipy import optimize, stats

from asymptotics import Network, sup_bell
from asymptotics.networks.form import Form
from asymptotics.suprema.bell.search import best_bell
from asymptotics.suprema.far import net as nets
from asymptotics.suprema.far.background import CELLS, MIDDLES, Background
from asymptotics.suprema.far.smooth import SmoothClass, unrefined_value
from asymptotics.suprema.far.window import WindowSample
from asymptotics.suprema.network.search import best_network


def planted(generator, net, score, widest):
    while (atom := nets.draw_atom(generator, net, 0.0)).width > widest:
        pass
    atom = atom._replace(place=20 + 6 * widest + generator.random())
    return atom, nets._planted(generator, atom, score, 2 * int(atom.place))


@pytest.mark.parametrize("one_scale", [True, False])
def test_an_atom_is_a_pair_of_tanh_units_and_has_its_planted_score(one_scale):
    generator, net, checked = np.random.default_rng(1), nets.net_for(1e30, one_scale), 0
    for _ in range(200):
        atom, window = planted(generator, net, 12.0, 60)
        left, right = (
            np.tanh(
                (window.x - nets._edge(window.x, atom.place + side * atom.distance / 2, scale)[0]) / scale
            )
            for side, scale in ((-1, atom.left_scale), (1, atom.right_scale))
        )
        if (length := np.linalg.norm(left - right)) > 1e-3:
            checked += 1
            assert (left - right) @ window.residuals / length == pytest.approx(12.0)
            assert nets.atom_score(window, atom) == pytest.approx(12.0, abs=0.02)
    assert checked > 150


@pytest.mark.parametrize("one_scale", [True, False])
def test_a_wider_comparison_keeps_as_many_clumps_and_a_narrow_one_counts_some_twice(one_scale):
    generator, net = np.random.default_rng(2), nets.net_for(1e8, one_scale)
    windows = [planted(generator, net, 7.0, 25) for _ in range(4000)]
    narrow, usual, wide = (
        sum(nets._compared(generator, net._replace(reach=reach), w, atom, 7.0)[0] for atom, w in windows)
        for reach in (0.15, 1.0, 2.0)
    )
    assert wide == pytest.approx(usual, rel=0.12)
    assert narrow > 1.3 * usual


def test_a_window_holds_the_levels_outside_it_at_zero():
    generator = np.random.default_rng(3)
    x, y = generator.exponential(size=60).cumsum(), generator.standard_normal(60)
    y[28:32] += [2, 4, 5, 3]
    sample = WindowSample.of(x, y)
    assert best_bell(sample).value == pytest.approx(sup_bell(x, y).value, abs=1e-3)

    def minus_gain(p):
        shape = np.tanh((x - p[0]) * np.exp(p[1])) - np.tanh((x - p[2]) * np.exp(p[3]))
        return -((shape @ y) ** 2) / (2 * shape @ shape + 1e-300)

    starts = [(x[28] + a, b, x[31] + c, d) for a, b, c, d in generator.normal(size=(25, 4))]
    plain = -min(optimize.minimize(minus_gain, start, method="Nelder-Mead").fun for start in starts)
    found = best_network(sample, 2, Form())
    assert found.value == pytest.approx(plain, abs=0.02)
    assert np.abs(found.witness([x[0] - 1, x[-1] + 1])).max() < 1e-4


@pytest.mark.parametrize("units", [0, 1])
def test_the_background_gains_what_least_squares_does(units):
    x = 2 * MIDDLES - 1
    background = Background.of(Network([2.0] * units, [1.0] * units, [0.0] * units), x)
    gains, noise = background.draw(np.random.default_rng(4)), np.random.default_rng(4).standard_normal(CELLS)
    true_tangents = [np.tanh(2 * x), np.cosh(2 * x) ** -2, x * np.cosh(2 * x) ** -2][: 3 * units]
    for cut in (1, 300, CELLS - 1):
        design = np.column_stack([np.ones(CELLS), np.arange(CELLS) < cut, *true_tangents])
        fitted = design @ np.linalg.lstsq(design, noise)[0]
        assert gains[cut - 1] == pytest.approx(fitted @ fitted / 2)

    generator = np.random.default_rng(5)
    tilted = [background.draw_tilted(generator, 15.0) for _ in range(3000)]
    estimate = np.mean([weight * np.mean(gains > 15) for gains, weight in tilted])
    assert estimate == pytest.approx(stats.chi2.sf(30, 2 + 3 * units), rel=0.2)


def test_refinement_never_loses_and_searches_more_windows():
    generator = np.random.default_rng(6)
    usual, refined = (
        [SmoothClass(best_bell, None, refinement).draw(1e6, generator) for _ in range(12)]
        for refinement in (1, 4)
    )
    assert sum(map(len, refined)) > 1.5 * sum(map(len, usual))
    assert all(unrefined_value(clumps) == pytest.approx(clumps[0].value) for clumps in usual)
    assert all(unrefined_value(clumps) <= clumps[0].value for clumps in refined)
    shares = [clump.found.unrefined < clump.value - 1 for clumps in refined for clump in clumps]
    assert 0.05 < np.mean(shares) < 0.6
