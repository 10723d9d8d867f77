"""The report's sections. Each file here has a `POSITION` and `sections(run)`, and needs no listing.

`sections(run)` yields nothing when the run has nothing for it, so one set of files serves every report.
Sections with one title are joined, which is how a file adds figures to a claim's section.
"""

import pkgutil
from dataclasses import replace
from importlib import import_module

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from analysis.report.document import Block, Document, Figure, Section
from analysis.report.run import Run
from analysis.tables import distinct_replicates

# In the report of `verify`, each heading stands over the sections from its position on.
PARTS = {
    0: "",
    20: "The claims, one by one",
    30: "The documents' experiments",
    40: "Further measurements",
    80: "Appendix",
}


def build_report(run: Run) -> Document:
    modules = [import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)]
    modules.sort(key=lambda module: module.POSITION)
    counts = _counts(list(run.tables.values()))
    subtitle = f"{run.origin}. {counts}" if run.origin else counts
    with threadpool_limits(1):  # as in `claims.judge`
        placed = [(module.POSITION, section) for module in modules for section in module.sections(run)]
    joined: dict[str, Section] = {}
    for position, section in placed:
        if earlier := joined.get(section.title):
            blocks = sorted([*earlier.blocks, *section.blocks], key=_is_detail)
            joined[section.title] = replace(earlier, blocks=blocks)
        else:
            part = PARTS[max((start for start in PARTS if start <= position), default=0)]
            joined[section.title] = replace(section, part=part if run.verdicts else "")
    return Document(run.title, subtitle, list(joined.values()))


def _counts(tables: list[pd.DataFrame]) -> str:
    """Studies of one seed share their samples where the model and n agree, and those count once."""
    failed = np.concatenate([np.zeros(0, bool), *(table["value"].isna() for table in tables)])
    failed = failed[distinct_replicates(tables)]
    return f"{len(failed):,} simulated samples, of which {failed.sum():,} failed."


def _is_detail(block: Block) -> bool:
    return not isinstance(block, Figure) and block.folded
