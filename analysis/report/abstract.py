"""The abstract of `verify`'s report. Each sentence on results is made from the run, or left out."""

from collections import Counter
from collections.abc import Iterator

from analysis.comparisons import overfitting_rates
from analysis.figures.references import parameter_count
from analysis.figures.series import Series
from analysis.report.run import Run
from analysis.summaries import means
from analysis.verdicts import reservations
from analysis.wording import estimate, listed, percent, size_text

_QUESTION = (
    "A neural network with more hidden units than the truth needs is unidentifiable. Kenji Fukumizu proved "
    "that its maximised log likelihood ratio, sup Lₙ, then has no χ² limit: it diverges, and with two "
    "surplus units it grows like log n. We test the claims of his paper, and of his slides on hierarchical "
    "models, by simulation, under fixed rules and with controls."
)


def _verdicts(run: Run) -> str:
    counts = Counter(verdict.verdict for verdict in run.verdicts)
    parts = [f"{count} {'is' if count == 1 else 'are'} {outcome}" for outcome, count in counts.most_common()]
    return " ".join([f"Of {len(run.verdicts)} claims, {listed(parts)}.", *reservations(run.verdicts)])


def _course(curve: Series) -> str:
    first, last = (
        f"{estimate(cell['mean'], cell['se'])} at n = {size_text(cell['n'])}"
        for _, cell in means(curve.rows).dropna(subset="mean").iloc[[0, -1]].iterrows()
    )
    return f"goes from {first} to {last}"


def _results(curves: dict[str, Series]) -> Iterator[str]:
    if (interval := curves.get("interval")) and (fit := interval.growth):
        yield (
            f"For a steep bell of two units, maximised exactly, the mean of sup Lₙ {_course(interval)}. Its "
            f"coefficient of log n is δ = {estimate(fit.delta, fit.delta_se)}, where theory gives 1."
        )
    if (regular := curves.get("regular")) and (fit := regular.growth):
        yield f"For a regular model δ = {estimate(fit.delta, fit.delta_se)}."
    if (network := curves.get("network")) and (fit := network.growth):
        n = network.well_measured[-1]
        rates = overfitting_rates(
            network.rows[network.rows["n"] == n], parameter_count(network.settings) or 1
        )
        test = rates[rates["criterion"] == "χ² test"].iloc[0]
        yield (
            f"For a fitted network with two surplus units, a lower bound has δ = "
            f"{estimate(fit.delta, fit.delta_se)}, and at n = {size_text(n)} the 5% χ² "
            f"test rejects the truth in {percent(*test[['probability', 'low', 'high']])} of samples."
        )


def abstract(run: Run) -> list[str]:
    """The question, the verdicts and the measurements."""
    curves = {str(curve.settings.get("model")): curve for curve in run.headline}
    return list(filter(None, [_QUESTION, _verdicts(run), " ".join(_results(curves))]))
