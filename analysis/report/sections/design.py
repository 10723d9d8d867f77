"""What was run, with which software, and why any replicate failed."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from analysis.report.blocks import notation
from analysis.report.document import Block, Paragraph, Section, Table
from analysis.report.run import Run

POSITION = 90


def _span(values: list[int]) -> str:
    return f"{values[0]:,}" if len(set(values)) == 1 else f"{values[0]:,} to {values[-1]:,}"


def _design(study: str, model: Mapping[str, Any]) -> dict[str, str]:
    settings = ", ".join(f"{key} = {value}" for key, value in model["settings"].items() if value is not None)
    return {
        "Study": study,
        "Model": f"{model['model']} ({settings})" if settings else model["model"],
        "Predicted law": notation(model["formula"]),
        "n": _span([cell["n"] for cell in model["cells"]]),
        "Replicates": _span([cell["replicates"] for cell in model["cells"]]),
    }


def _failures(run: Run) -> Iterator[Table]:
    failed = [
        table.loc[table["value"].isna()].reindex(columns=["model", "n", "error"])
        for table in run.tables.values()
    ]
    if len(rows := pd.concat(failed)):
        counts = rows.groupby(["model", "n", "error"], dropna=False).size().reset_index(name="failures")
        yield Table("failures", "The replicates that failed, by their error. None was redrawn.", counts)


def sections(run: Run) -> Iterator[Section]:
    blocks: list[Block] = []
    if designs := run.designs.values():
        seeds = ", ".join(dict.fromkeys(str(design["seed"]) for design in designs))
        used = [found for design in designs for found in (*design["earlier_versions"], design["versions"])]
        software = dict.fromkeys(", ".join(" ".join(item) for item in found.items()) for found in used)
        text = (
            f"Each replicate has its own random stream, keyed by the seed ({seeds}), the model, n and its "
            f"number, so results do not depend on the number of workers. Software: {'; '.join(software)}."
        )
        rows = [_design(study, model) for study, design in run.designs.items() for model in design["models"]]
        caption = "The studies as planned. Replicates run from the smallest n to the largest."
        blocks += [Paragraph(text), Table("design", caption, pd.DataFrame(rows), supplement=len(rows) > 6)]
    blocks += _failures(run)
    if blocks:
        yield Section("Design", blocks)
