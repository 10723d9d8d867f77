"""Why the ratio grows, seen in one sample."""

from collections.abc import Iterator

from analysis.figures import plot_surface
from analysis.report.appendices import GROWTH
from analysis.report.document import Figure, Paragraph, Section
from analysis.report.run import Run

POSITION, APPENDIX = 40, GROWTH


def sections(run: Run) -> Iterator[Section]:
    if "surface" not in run.illustrations:
        return
    surface = run.illustrations["surface"]
    text = (
        "Along a bell of steepness ξ, half-width h and centre t, the best Lₙ is Uₙ² / 2, where the score Uₙ "
        "is standard normal for each fixed bell. Narrow, steep bells hardly overlap, so their scores are "
        "nearly independent, and a larger sample has room for more of them. The largest of m such terms is "
        f"about log m. Below is one sample of pure noise with n = {surface['n'].iloc[0]:,}, drawn from the "
        "run's seed and not selected."
    )
    scores = (
        "The score surface Uₙ(ξ, h, t) at three steepnesses. A ring marks the largest absolute score in each."
    )
    plot = Figure("surface", scores, plot_surface(surface))
    yield Section("Where the growth comes from", [Paragraph(text), plot])
