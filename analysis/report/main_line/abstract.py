"""The abstract of `verify`'s report. Each sentence on results is made from the run, or left out."""

from collections import Counter
from collections.abc import Iterator

from analysis.report.appendices import MAIN_LINE
from analysis.report.document import Paragraph, Section
from analysis.report.run import Run
from analysis.report.sections.opening import warnings
from analysis.wording import estimate, listed, size_text

POSITION, APPENDIX = 0, MAIN_LINE
WITH_ALTERNATIVES = True

_QUESTION = (
    "Let Lₙ be a model's log likelihood on n observations minus that of the truth. For a neural network with "
    "surplus hidden units, Kenji Fukumizu proved that the maximum, sup Lₙ, has no χ² limit: it diverges, and "
    "with two surplus units it grows like log n. We test his claims by simulation."
)


def _results(run: Run) -> Iterator[str]:
    counts = Counter(verdict.verdict for verdict in run.verdicts)
    parts = [f"{count} {'is' if count == 1 else 'are'} {outcome}" for outcome, count in counts.most_common()]
    yield f"Of {len(run.verdicts)} claims, {listed(parts)}."
    if corrected := sum(bool(verdict.correction) for verdict in run.verdicts):
        yield f"We judge {corrected} of them in a corrected form."
    for curve in run.headline:
        if curve.settings.get("model") == "network" and (fit := curve.growth):
            yield (
                f"Up to n = {size_text(curve.fitted_rows['n'].max())}, the best fits found with two surplus "
                f"units have a mean Lₙ whose coefficient of log n is δ = {estimate(fit.delta, fit.delta_se)}."
            )


def sections(run: Run) -> Iterator[Section]:
    if run.verdicts:
        yield Section("Abstract", [Paragraph(" ".join([_QUESTION, *_results(run)])), *warnings(run)])
