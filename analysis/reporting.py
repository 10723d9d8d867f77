"""From a run to its document. Every module with a `POSITION` in the packages below adds its sections.

Sections with one title are joined, which is how a file adds to a claim's section. In the report of `verify`
they go to the module's `APPENDIX`. A module may also have `differences(run)`, with blocks for the main line
on where the run parts from the paper or the slides. It sees only the curves drawn under the null, unless it
sets `WITH_ALTERNATIVES`.
"""

import pkgutil
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from types import ModuleType

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from analysis.report.appendices import APPENDICES, MAIN_LINE, OTHER
from analysis.report.document import Block, Document, Figure, Section
from analysis.report.run import Run
from analysis.tables import distinct_replicates

PACKAGES = ("report.main_line", "report.sections", "claims", "experiments", "delta")
DIFFERENCES, DIFFERENCES_POSITION = "Differences from the paper and the slides", 15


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
            (module.POSITION, replace(section, appendix=appendix if run.verdicts else None))
            for module in modules
            for appendix in [getattr(module, "APPENDIX", OTHER)]
            for section in module.sections(run if getattr(module, "WITH_ALTERNATIVES", False) else run.null)
        ]
        hooks = [module.differences for module in modules if run.verdicts and hasattr(module, "differences")]
        if blocks := [block for differences in hooks for block in differences(run.null)]:
            placed.append((DIFFERENCES_POSITION, Section(DIFFERENCES, blocks)))
    joined: dict[str, Section] = {}
    pages = [MAIN_LINE, *APPENDICES]
    for _, section in sorted(placed, key=lambda entry: (pages.index(entry[1].appendix), entry[0])):
        if earlier := joined.get(section.title):
            blocks = sorted([*earlier.blocks, *section.blocks], key=_is_detail)
            joined[section.title] = replace(earlier, blocks=blocks)
        else:
            joined[section.title] = section
    return Document(run.title, subtitle, list(joined.values()), glossary=True)


def _counts(tables: list[pd.DataFrame]) -> str:
    """Studies of one seed share their samples where the model and n agree, and those count once."""
    failed = np.concatenate([np.zeros(0, bool), *(table["value"].isna() for table in tables)])
    failed = failed[distinct_replicates(tables)]
    return f"{len(failed):,} simulated samples, of which {failed.sum():,} failed."


def _is_detail(block: Block) -> bool:
    return not isinstance(block, Figure) and block.folded
