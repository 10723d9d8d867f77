"""The report's sections. Each file here has a `POSITION` and `sections(run)`, and needs no listing.

`sections(run)` yields nothing when the run has nothing for it, so one set of files serves every report.
Sections with one title are joined, which is how a file adds figures to a claim's section.
"""

import pkgutil
from importlib import import_module

from threadpoolctl import threadpool_limits

from analysis.report.document import Block, Document, Section, Table
from analysis.report.run import Run


def build_report(run: Run) -> Document:
    modules = [import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)]
    modules.sort(key=lambda module: module.POSITION)
    replicates = sum(len(table) for table in run.tables.values())
    failures = sum(int(table["value"].isna().sum()) for table in run.tables.values())
    counts = f"{replicates:,} simulated samples, of which {failures:,} failed."
    subtitle = f"{run.origin}. {counts}" if run.origin else counts
    with threadpool_limits(1):  # as in `claims.judge`
        sections = [part for module in modules for part in module.sections(run)]
    joined: dict[str, list[Block]] = {}
    for section in sections:
        if section.title in joined:
            joined[section.title] = sorted([*joined[section.title], *section.blocks], key=_is_supplement)
        else:
            joined[section.title] = list(section.blocks)
    return Document(run.title, subtitle, [Section(title, blocks) for title, blocks in joined.items()])


def _is_supplement(block: Block) -> bool:
    return isinstance(block, Table) and block.supplement
