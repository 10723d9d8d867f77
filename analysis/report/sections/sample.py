"""Why the ratio grows, seen in one sample."""

from collections.abc import Iterator

from analysis.figures import plot_spike, plot_surface
from analysis.report.document import Figure, Paragraph, Section
from analysis.report.run import Run

POSITION = 40


def sections(run: Run) -> Iterator[Section]:
    if not {"surface", "spike"} <= set(run.illustrations):
        return
    surface, spike = run.illustrations["surface"], run.illustrations["spike"]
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
    best = (
        f"The same sample and the best bell found, which attains Lₙ = {spike['value'].iloc[0]:.2f} "
        "(a lower bound). The truth is zero. Between observations the bell may leave the frame."
    )
    plots = [Figure("surface", scores, plot_surface(surface)), Figure("spike", best, plot_spike(spike))]
    yield Section("Where the growth comes from", [Paragraph(text), *plots])
