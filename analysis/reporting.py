"""From a run to its document. Every module with a `POSITION` in the packages below adds its sections.

Sections with one title are joined, which is how a file adds to a claim's section. A module may also have
`differences(run)`, with paragraphs on where the run parts from the documents. It sees only the curves drawn
under the null, unless it sets `WITH_ALTERNATIVES`.
"""

import pkgutil
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from types import ModuleType

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from analysis.report.document import Block, Document, Figure, Section
from analysis.report.run import Run
from analysis.tables import distinct_replicates

PACKAGES = ("report.sections", "claims", "experiments", "delta")
DIFFERENCES, DIFFERENCES_POSITION = "Where our results differ from the documents'", 15
# In the report of `verify`, each heading stands over the sections from its position on.
PARTS = {
    0: "",
    20: "The claims, one by one",
    30: "The documents' experiments",
    40: "Further measurements",
    80: "Appendix",
}


def _modules() -> Iterator[ModuleType]:
    for package in (import_module(f"analysis.{name}") for name in PACKAGES):
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if hasattr(module := import_module(found.name), "POSITION"):
                yield module


def build_report(run: Run) -> Document:
    modules = sorted(_modules(), key=lambda module: module.POSITION)
    counts = _counts(list(run.tables.values()))
    subtitle = f"{run.origin}. {counts}" if run.origin else counts
    with threadpool_limits(1):  # as in `claims.judge`
        placed = [
            (module.POSITION, section)
            for module in modules
            for section in module.sections(run if hasattr(module, "WITH_ALTERNATIVES") else run.null)
        ]
        hooks = [module.differences for module in modules if run.verdicts and hasattr(module, "differences")]
        if blocks := [paragraph for differences in hooks for paragraph in differences(run.null)]:
            placed.append((DIFFERENCES_POSITION, Section(DIFFERENCES, blocks)))
    joined: dict[str, Section] = {}
    for position, section in sorted(placed, key=lambda entry: entry[0]):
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
