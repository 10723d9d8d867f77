"""The report's sections. Each file here has a `POSITION` and `sections(run)`, and needs no listing.

`sections(run)` yields nothing when the run has nothing for it, so one set of files serves every report.
"""

import pkgutil
from importlib import import_module

from analysis.report.document import Document
from analysis.report.run import Run


def build_report(run: Run) -> Document:
    modules = [import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)]
    modules.sort(key=lambda module: module.POSITION)
    replicates = sum(len(table) for table in run.tables.values())
    failures = sum(int(table["value"].isna().sum()) for table in run.tables.values())
    counts = f"{replicates:,} simulated samples, of which {failures:,} failed."
    subtitle = f"{run.origin}. {counts}" if run.origin else counts
    return Document(run.title, subtitle, [part for module in modules for part in module.sections(run)])
