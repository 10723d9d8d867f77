"""Each study's aims, data, estimands, methods, measures, seed and versions, and why any replicate failed."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from analysis.figures.series import Series
from analysis.report.appendices import DESIGN
from analysis.report.document import Block, Paragraph, Section, Table, slug
from analysis.report.run import Run
from analysis.tables.alternatives import is_alternative
from analysis.wording import notation
from asymptotics.numerics.sizes import size_label

POSITION, APPENDIX = 90, DESIGN
WITH_ALTERNATIVES = True
ESTIMANDS = (
    "At each n, the mean, median and 95% point of sup Lₙ and the probability that it stays below a bound; "
    "across n, the coefficients δ and c of log n and log log n in the mean."
)
OTHER_ESTIMANDS = " A study of anything but sup Lₙ has the estimands in its own section."
VALUE_ESTIMANDS = "At each n, the mean, median and 95% point of the value that the model describes."
MEASURES = (
    "Monte Carlo standard errors: the standard deviation over the root of the replicates for a mean, Agresti "
    "and Coull's for a share (with Wilson's 95% interval), and from order statistics for a quantile. δ and c "
    "come from weighted least squares, with the terms that vanish as random effects. Failed replicates are "
    "counted, left out of the estimates and not redrawn."
)
UNKNOWN = "Not recorded in the file."
_SAID_ONLY_IF_ON = ("generalisation", "effect", "shrinking")


def _span(values: list[int]) -> str:
    return " to ".join(dict.fromkeys(map(size_label, (values[0], values[-1]))))


def _model(model: Mapping[str, Any]) -> str:
    settings = ", ".join(
        f"{key} = {value}"
        for key, value in model["settings"].items()
        if (value if key in _SAID_ONLY_IF_ON else value is not None)
    )
    return f"{model['model']} ({settings})" if settings else str(model["model"])


def _data(model: Mapping[str, Any]) -> str:
    source = "an alternative" if is_alternative(model["settings"]) else "the truth"
    return f"Drawn under {source} by {_model(model)}."


def _plan(study: str, model: Mapping[str, Any]) -> dict[str, object]:
    return {
        "Study": study,
        "Model": _model(model),
        "Predicted law": notation(model["formula"]),
        "n": _span([cell["n"] for cell in model["cells"]]),
        "Planned": sum(cell["replicates"] for cell in model["cells"]),
        "Replicates": sum(cell["done"] for cell in model["cells"]),
        "Failed": sum(cell["failed"] for cell in model["cells"]),
    }


def _sizes(curve: Series) -> str:
    counts = curve.rows.groupby("n").size()
    if len(counts) > 20:
        return f"{curve.name}: {counts.sum():,} replicates at n = {_span(list(counts.index))}."
    each = "; ".join(f"{size_label(n)} ({count:,})" for n, count in counts.items())
    return f"{curve.name}: n (replicates) = {each}."


def _method(curve: Series) -> str:
    if not curve.has("value") or not curve.has("exact"):
        return f"{curve.name}: whether the values are exact maxima is not recorded."
    found = "a search, which gives a lower bound" if curve.lower_bound else "the exact maximum"
    extras = {"upper": ", with an upper bound", "restarts": ", beside training from random weights"}
    found += "".join(text for name, text in extras.items() if curve.has(name))
    if len(far := curve.far_sizes):
        found += f"; far samples at n = {_span(far)}"
    return f"{curve.name}: {found}."


def _statement(run: Run, study: str) -> pd.DataFrame:
    curves, design = run.series.get(study, []), run.designs.get(study)
    aims, data, methods = "", list(map(_sizes, curves)), [_method(c) for c in curves if run.is_supremum(c)]
    seed = versions = UNKNOWN
    if design:
        claims = [found.claim.replace("-", " ") for found in run.verdicts if study in found.studies]
        aims = design["aims"] or (f"To check {', '.join(claims)}." if claims else "")
        data = [*map(_data, design["models"]), *data]
        summaries = dict.fromkeys(f"{model['model']}: {model['summary']}" for model in design["models"])
        methods = [f"{summary.rstrip('.')}." for summary in summaries] + methods
        keys = (
            "n and its number, so that all models share it"
            if design["paired"]
            else "the model, n and its number"
        )
        seed = f"{design['seed']}. Each replicate's stream is keyed by the seed, {keys}."
        used = (*design["earlier_versions"], design["versions"])
        versions = "; ".join(", ".join(" ".join(item) for item in found.items()) for found in used)
    suprema = bool(run.verdicts) or any(map(run.is_supremum, curves))
    parts = {
        "Aims": [aims or "None stated." + " The report measures how sup Lₙ grows with n." * suprema],
        "Data": data,
        "Estimands": [ESTIMANDS + OTHER_ESTIMANDS * bool(run.other_values) if suprema else VALUE_ESTIMANDS],
        "Methods": methods,
        "Measures": [MEASURES],
        "Seed": [seed],
        "Versions": [versions],
    }
    rows = [(part, notation(text)) for part, texts in parts.items() for text in texts]
    return pd.DataFrame(rows, columns=["Part", "Design"]).assign(Study=study)


def _readable(table: pd.DataFrame) -> pd.DataFrame:
    """A study and a part are named only where they begin."""
    heads = list(table.columns[:-1])
    blank = {name: table.duplicated(heads[: place + 1]) for place, name in enumerate(heads)}
    return table.assign(**{name: table[name].mask(repeated, "") for name, repeated in blank.items()})


def _statements(run: Run) -> Iterator[Table]:
    """What all studies share is said once."""
    every = pd.concat([_statement(run, study) for study in run.tables], ignore_index=True)
    shared = every.groupby(["Part", "Design"])["Study"].transform("nunique") == len(run.tables)
    common = every.loc[shared & (every["Study"] == every["Study"][0]), ["Part", "Design"]]
    if len(run.tables) == 1:
        yield Table(
            f"design-{slug(every['Study'][0])}", "The design of the study.", common, _readable(common)
        )
        return
    own = every.loc[~shared, ["Study", "Part", "Design"]]
    yield Table("design-shared", "What all the studies share.", common, _readable(common))
    yield Table("design-studies", "The rest of each study's design.", own, _readable(own), supplement=True)


def _failures(run: Run) -> Iterator[Table]:
    parts = []
    for study, table in run.tables.items():
        for curve in run.series[study]:
            sizes = curve.rows.groupby("n").size()
            # Series and table share their row labels only if those are unique.
            errors = table["error"] if "error" in table and table.index.is_unique else None
            failed = curve.rows.assign(error=errors).loc[curve.rows["value"].isna(), ["n", "error"]]
            failed["error"] = failed["error"].astype(object).fillna("no value")
            counts = failed.groupby(["n", "error"]).size().reset_index(name="failures")
            counts.insert(2, "replicates", counts["n"].map(sizes))
            counts.insert(0, "model", curve.name)
            parts += [counts] * bool(len(counts))
    if parts:
        caption = "The replicates that failed, by their error, out of all at that n. None was redrawn."
        yield Table("failures", caption, pd.concat(parts, ignore_index=True))


def sections(run: Run) -> Iterator[Section]:
    blocks: list[Block] = [
        Paragraph("Each study's aims, data, estimands, methods and measures, with its seed and versions."),
        *_statements(run),
    ]
    if rows := [_plan(study, model) for study, design in run.designs.items() for model in design["models"]]:
        caption = "The replicates planned, finished and failed, over all n."
        blocks.append(Table("design", caption, pd.DataFrame(rows), supplement=len(rows) > 6))
    yield Section("Design", [*blocks, *_failures(run)])
