"""The size and power of `select`'s tests, beside the χ² test, AIC and BIC."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from analysis.experiments.size.figure import plot_size
from analysis.experiments.size.table import HIGHEST, LOWEST, RULES, misses, rejection_rates
from analysis.report.appendices import TESTS
from analysis.report.document import Block, Figure, Paragraph, Section, Table
from analysis.report.run import Run
from analysis.wording import percent
from asymptotics.selection.tally import FEWEST_DRAWS, LEVEL

POSITION, APPENDIX = 42.5, TESTS

_OPENING = (
    "Each sample is tested for k components or units against k + 1 (written k v k + 1) by the bootstrap of "
    f"the select command, at level {LEVEL:.0%} with at most {FEWEST_DRAWS} draws. The χ² test at that level, "
    "AIC and BIC judge the same sample from the same fits."
)


def _table(name: str, subject: str, rates: pd.DataFrame) -> Table:
    columns = {"Test": rates["test"], "Data": rates["data"], "n": rates["n"]}
    for rule, title in RULES.items():
        columns[title] = [percent(*row) for row in rates[[rule, f"{rule}_low", f"{rule}_high"]].to_numpy()]
    columns |= {"Replicates": rates["replicates"], "Failed": rates["failures"]}
    caption = (
        f"{subject}, with Wilson's 95% interval. Of {rates['draws_made'].sum():,} bootstrap draws, "
        f"{rates['draws_failed'].sum():,} failed; a failed draw counts for the smaller size."
    )
    return Table(name, caption, rates, pd.DataFrame(columns))


def finding(rates: pd.DataFrame) -> str:
    """How the bootstrap's size stands against its goal."""
    missed = misses(rates)
    text = (
        f"The goal is a size ≤ {HIGHEST:.0%} everywhere, and ≥ {LOWEST:.0%} on unrounded Gaussian data. The "
        f"estimate meets it in {len(rates) - len(missed)} of {len(rates)} cells."
    )
    for row in missed.itertuples():
        rate = percent(row.bootstrap, row.bootstrap_low, row.bootstrap_high)
        text += f" “{row.test}: {row.data}” misses it at n = {row.n:,}, with {rate}."
    return text


def sections(run: Run) -> Iterator[Section]:
    if (rates := rejection_rates(run.tables.values())).empty:
        return
    blocks: list[Block] = [Paragraph(_OPENING)]
    size, power = rates[rates["null_holds"]], rates[~rates["null_holds"]]
    subject = "Size: the share of samples in which a rule adds a component or unit that is not there"
    if len(judged := size.dropna(subset="bootstrap")):
        blocks.append(Paragraph(finding(judged), "The bootstrap's size."))
        blocks.append(Figure("size", f"{subject}, with 95% intervals.", plot_size(judged)))
    if len(size):
        blocks.append(replace(_table("size", subject, size), supplement=bool(run.verdicts)))
    if len(power):
        subject = "Power: the share of samples in which a rule rightly prefers the larger size"
        caveat = "A rule whose size is too large gains power by that alone, so read the two tables together."
        blocks += [_table("power", subject, power), *[Paragraph(caveat)] * bool(len(size))]
    yield Section("Choosing a model's size", blocks)
