"""A replicate counts once, and sweeps of different seeds keep every row."""

import io

import numpy as np
import pandas as pd
import pytest

import analysis
from analysis.report.run import Run
from analysis.reporting import build_report
from analysis.tables import require_one_curve

DRAWS = {
    "continuous": lambda generator, count: generator.exponential(size=count),
    "lattice": lambda generator, count: generator.poisson(1, count) * np.log(2),
    "mostly zero": lambda generator, count: (
        generator.exponential(size=count) * (generator.random(count) < 0.1)
    ),
}
each_kind = pytest.mark.parametrize("kind", DRAWS)


def swept(seed, kind="continuous", replicates=60, sizes=(10, 100, 1000), hidden=(2, "sqrt")):
    """Like a sweep, whose rows do not depend on how many are asked for. Every 17th fails."""
    cells = []
    for setting in hidden:
        for n in sizes:
            generator = np.random.default_rng([seed, n, len(str(setting))])
            value, extra = DRAWS[kind](generator, 500), generator.random(500)
            value[16::17] = extra[16::17] = np.nan
            columns = {"model": "m", "hidden": setting, "n": n, "replicate": range(500), "value": value}
            cells.append(pd.DataFrame(columns | {"exact": True, "error": None, "extra": extra})[:replicates])
    table = pd.concat(cells, ignore_index=True)
    table.attrs = {"settings": ["hidden"], "measures": ["extra"]}
    return table


def through_csv(table, **options):
    return pd.read_csv(io.StringIO(table.to_csv(index=False, **options)))


@each_kind
def test_copies_count_once(kind):
    table = swept(0, kind)
    read = through_csv(table), through_csv(table, float_format="%.6g")
    for copy in (
        table,
        *read,
        table[100:200],
        table.sample(frac=1, random_state=0),
        table.dropna(subset="value"),
    ):
        pd.testing.assert_frame_equal(analysis.combine([table, copy]), table, check_dtype=False)
    assert len(analysis.combine([pd.concat([read[0], read[0]])])) == len(table)


@each_kind
def test_a_sweep_and_its_extension_are_the_extension(kind):
    short, long = swept(0, kind, 20, (10, 100)), swept(0, kind)
    for tables in ([short, long], [long, short]):
        found = analysis.means(analysis.combine(tables))
        pd.testing.assert_frame_equal(found, analysis.means(long))


@each_kind
def test_different_seeds_keep_every_row(kind):
    tables = [swept(seed, kind, 15) for seed in range(12)]
    for joined in (analysis.combine(tables), analysis.combine([*tables, tables[3]]), pd.concat(tables)):
        assert analysis.means(joined)["replicates"].tolist() == [12 * 15] * 6


@each_kind
def test_a_combined_table_can_be_extended(kind):
    both = analysis.combine([swept(0, kind, 40), swept(1, kind, 80)])
    assert len(analysis.combine([both, swept(0, kind, 100), swept(1, kind, 100)])) == 6 * 200


@each_kind
def test_tables_of_only_n_and_value(kind):
    one, longer, other = (
        swept(s, kind, r, hidden=[2])[["n", "value"]] for s, r in [(0, 60), (0, 90), (1, 60)]
    )
    assert len(analysis.combine([one, one])) == len(analysis.combine([one.dropna(), one])) == len(one)
    assert len(analysis.combine([one, longer, other])) == len(longer) + len(other)


def test_a_short_table_does_not_join_two_seeds():
    short, one, other = (pd.DataFrame({"n": 10, "value": values}) for values in ([0], [0, 1, 0], [0, 0, 2]))
    assert len(analysis.combine([short, one, other])) == 6


def test_a_replicate_that_failed_only_once_keeps_its_value():
    table = swept(0)
    unlucky = table.assign(value=table["value"].mask(table.index == 3))
    pd.testing.assert_frame_equal(analysis.combine([unlucky, table]), table)


@each_kind
@pytest.mark.parametrize("use", [analysis.means, analysis.quantiles, analysis.fit_growth, require_one_curve])
def test_doubled_rows_are_refused(kind, use):
    table = swept(0, kind, 200, hidden=[2])
    doubled = pd.concat([table, table])
    partly = pd.concat([table, swept(1, kind, 200, hidden=[2]), table[450:]])
    for rows in (doubled, doubled.sample(frac=1, random_state=0), partly):
        with pytest.raises(ValueError, match=r"counts replicates twice.*analysis\.combine"):
            use(rows)
    with pytest.raises(ValueError, match="counts replicates twice"):
        analysis.means(through_csv(doubled))


def test_zeros_of_two_seeds_are_not_taken_for_doubled_rows():
    zeros = pd.DataFrame({"n": 10, "replicate": [*range(50), *range(50)], "value": 0.0})
    assert analysis.means(zeros)["replicates"].tolist() == [100]


def test_a_report_counts_shared_samples_once():
    short, long = (swept(0, replicates=count, sizes=[10], hidden=[2]) for count in (20, 40))
    subtitle = build_report(Run("Two studies", {"short": short, "long": long})).subtitle
    assert subtitle == "40 simulated samples, of which 2 failed."
