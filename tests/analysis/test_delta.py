from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from analysis.delta import decide, delta_table
from analysis.delta.section import sections
from analysis.growth.conjectures import Prediction
from analysis.report import Figure, Table
from analysis.report.run import Run
from analysis.reporting import build_report


def curve(delta, loglog=0.0, model="steps", hidden=2, count=2000, **settings):
    n = np.repeat(10 ** np.arange(2, 7), count)
    value = delta * np.log(n) + loglog * np.log(np.log(n)) + np.random.default_rng(0).gumbel(size=len(n))
    columns = {"model": model, "hidden": hidden, **settings}
    return pd.DataFrame(columns | {"n": n, "value": value, "exact": model == "steps"})


@pytest.mark.parametrize(
    ("table", "finding"),
    [
        (curve(1, 0.5), "agrees"),
        (curve(1, -2), "agrees"),
        (curve(1, 4, hidden=3), "agrees"),
        (curve(1, count=12), "cannot decide"),
        (curve(0, 1, hidden=1), "agrees"),
        (curve(1.5), "disagrees"),
        (curve(0.5), "disagrees"),
        (curve(0.5, model="network"), "cannot decide"),
        (curve(1.5, model="network"), "disagrees"),
        (curve(5, model="network", input_dimension=2), "agrees"),
        (curve(1, model="network", hidden=4, true_units=2), "agrees"),
        (curve(1, model="network", bound=3.0), "disagrees"),
        (curve(1, count=5), "cannot decide"),
        (curve(1).assign(value=lambda rows: rows["value"].mask(rows.index < 100)), "cannot decide"),
        (curve(1, inputs="mine.py:law"), "no conjecture"),
    ],
)
def test_the_rule_on_curves_of_known_growth(table, finding):
    assert delta_table(table)["finding"].item() == finding


@pytest.mark.parametrize(
    ("delta", "at_least", "span"), [(2, False, (0.9, 2.5)), (2, False, (1.5, 3.1)), ("1/3", True, (-0.1, 1))]
)
def test_a_range_that_holds_a_rival_decides_nothing(delta, at_least, span):
    assert decide(Prediction(Fraction(delta), at_least, ""), *span, exact=True)[0] == "cannot decide"


def test_the_section_says_what_the_data_say():
    table = pd.concat([curve(0, 1, hidden=1), curve(1), curve(2.5, hidden=3)], ignore_index=True)
    (section,) = sections(Run("Title", {"sweep": table}))
    text = " ".join(getattr(block, "text", "") for block in section.blocks)
    assert "not in the paper" in text and "disagree in 1 of 2: exact steps, r = 3." in text
    assert "Darling and Erdős's limit law gives δ = 0" in text and "known δ in 1 of 1" in text
    tables = {block.name: block.data for block in section.blocks if isinstance(block, Table)}
    assert tables["delta-theorems"]["surplus"].tolist() == [1] and tables["delta"]["surplus"].tolist() == [
        2,
        3,
    ]
    plot = next(block for block in section.blocks if isinstance(block, Figure))
    assert plot.figure.axes[0].lines[0].get_ydata().tolist() == pytest.approx([0, 1, 2.5], abs=0.1)


def test_one_curve_gets_no_section():
    assert not any(
        "δ" in section.title for section in build_report(Run("Title", {"sweep": curve(1)})).sections
    )
