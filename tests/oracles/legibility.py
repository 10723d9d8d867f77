"""What is wrong with the text of a figure, from the boxes of all that a renderer is asked to draw."""

from itertools import combinations
from unittest.mock import patch

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text


def faults(figure):
    drawn, draw = {}, Text.draw

    def record(text, renderer):
        if text.get_visible() and text.get_text().strip():
            drawn[text] = text.get_text(), text.get_window_extent(renderer).padded(-0.5), text.get_size()
        draw(text, renderer)

    with patch.object(Text, "draw", record):
        FigureCanvasAgg(figure).draw()
    texts = list(drawn.values())
    found = [
        f"{a!r} overlaps {b!r}"
        for (a, one, _), (b, other, _) in combinations(texts, 2)
        if one.overlaps(other)
    ]
    found += [f"{words!r} has {size} points" for words, _, size in texts if size < 7]
    inside = figure.bbox.contains
    return found + [
        f"{words!r} is cut off" for words, box, _ in texts if not (inside(*box.min) and inside(*box.max))
    ]
