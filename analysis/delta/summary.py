"""δ in the main line of `verify`'s report: the estimates, their coverage, and our conjectures."""

from collections.abc import Iterator

import pandas as pd

from analysis.delta import FACTORS, delta_table, describe
from analysis.delta.figure import plot_delta_ranges
from analysis.delta.section import TITLE
from analysis.figures.series import Series
from analysis.growth.fit import growth_table
from analysis.growth.laws import FORMULAS
from analysis.report.appendices import MAIN_LINE
from analysis.report.blocks import for_each, growth_columns, shown
from analysis.report.document import Block, Figure, Paragraph, Section, Table
from analysis.report.run import Run
from analysis.summaries import means
from analysis.wording import estimate, listed, size_text

POSITION, APPENDIX = 6, MAIN_LINE
STUDIES = ("interval", "one-step", "steps", "network", "network-true-unit")
MOST_NAMED = 3

_EXPECTED = {"regular": "δ = 0", "steps": "δ = 0", "hartigan": "δ = 0"}
_EXPECTED |= {"interval": "δ = 1", "bell": "δ ≥ 1", "network": "δ ≥ 1"}
_KNOWN = (
    "Limit laws give δ = 1 for the interval scan (Siegmund and Venkatraman, 1995) and δ = 0 for one step "
    "(Darling and Erdős, 1956). Bells and two surplus units come arbitrarily near any interval's indicator, "
    "so they have δ ≥ 1."
)


def _summary(curve: Series) -> pd.DataFrame:
    assert curve.growth
    last = means(curve.rows).dropna(subset="mean").iloc[-1]
    return growth_table(curve.fitted_rows).assign(
        last_mean=last["mean"],
        last_se=last["se"],
        last_replicates=int(last["replicates"]),
        laws=" or ".join(FORMULAS[law] for law in curve.growth.plausible),
        expected=_EXPECTED.get(curve.settings["model"]),
    )


def _estimates(run: Run, curves: list[Series]) -> Iterator[Block]:
    text = _KNOWN
    if len(coverage := run.illustrations.get("delta-coverage", ())):
        worst = coverage.loc[coverage["probability"].idxmin()]
        text += (
            f" In {len(coverage)} designs with known δ, our 95% interval covers it in at least "
            f"{worst['probability']:.1%} of repeats (of {worst['repeats']:,} in the worst design)."
        )
    yield Paragraph(text, see="Coverage of the interval for δ")
    data = for_each(curves, _summary)
    growth = growth_columns(data)
    columns = {"Largest n": data["n_max"].map(size_text), "δ": growth["δ"], "c": growth["c"]}
    readable = shown(data, columns | {"Theory": data["expected"]})
    yield Table("headline", "The coefficients δ of log n and c of log log n.", data, readable)


def _findings(deltas: pd.DataFrame) -> str:
    judged = deltas[(deltas["finding"] != "no conjecture") & ~deltas["proved"]]
    agree, undecided = ((judged["finding"] == found).sum() for found in ("agrees", "cannot decide"))
    against = [
        f"{estimate(row['delta'], row['se'])} against {row['conjecture']} ({describe(row)})"
        for _, row in judged[judged["finding"] == "disagrees"].iterrows()
    ]
    named = f": {listed(against)}" * (0 < len(against) <= MOST_NAMED)
    return (
        f"Of {len(judged)} cases, the data agree with our conjectures in {agree or 'none'}, cannot decide in "
        f"{undecided or 'none'} and disagree in {len(against) or 'none'}{named}."
    )


def _conjectures(run: Run) -> Iterator[Block]:
    found = [data for study in STUDIES if study in run.tables and len(data := delta_table(run.tables[study]))]
    if not found:
        return
    deltas = pd.concat(found).drop_duplicates(list(FACTORS)).sort_values("surplus", kind="stable")
    text = (
        "Let r = H − K. Two units isolate one extreme observation, which adds about log n, so we conjecture "
        f"that δ is r / 2, rounded down. {_findings(deltas)}"
    )
    yield Paragraph(text)
    if len(drawn := deltas.dropna(subset="delta")):
        caption = "δ with its 95% interval, beside the theorem or conjecture. “tanh” is a fitted network."
        yield Figure("surplus-units", caption, plot_delta_ranges(drawn))
    if "delta" in run.tables and len(wider := delta_table(run.tables["delta"])):
        text = (
            "A wider study, without far samples, varies the units, the noise and the number p of inputs. "
            f"{_findings(wider)} One true value in twenty is missed by chance."
        )
        yield Paragraph(text, see=TITLE)


def sections(run: Run) -> Iterator[Section]:
    if run.verdicts and (curves := [curve for curve in run.headline if curve.growth]):
        yield Section("The coefficient δ", [*_estimates(run, curves), *_conjectures(run)])
