"""A user's own labels for the curves of a plot."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from analysis.figures.canvas import Canvas
from analysis.figures.series import MARKERS, PALETTE, Series

Labels: TypeAlias = str | Iterable[str] | Mapping[str, str] | None


def chosen_labels(canvas: Canvas, names: Sequence[str], labels: Labels) -> dict[int, str]:
    """The user's label for each place in `names` that has one."""
    if labels is None:
        return {}
    if isinstance(labels, Mapping):
        if unknown := [name for name in labels if name not in names]:
            raise ValueError(f"labels names no curve {unknown[0]!r}; the curves are {list(names)}")
        found = {place: str(labels[name]) for place, name in enumerate(names) if name in labels}
    else:
        found = dict(enumerate(map(str, [labels] if isinstance(labels, str) else labels)))
        if len(found) != len(names):
            raise ValueError(f"labels has {len(found)} entries, but the curves are {list(names)}")
    if found and len({found.get(place, name) for place, name in enumerate(names)}) < len(names):
        raise ValueError("labels must tell the curves apart, but two are the same")
    canvas.allow_formulas(list(found.values()))
    return found


def renamed(canvas: Canvas, names: Iterable[str], labels: Labels) -> list[str]:
    found = chosen_labels(canvas, names := list(names), labels)
    return [found.get(place, name) for place, name in enumerate(names)]


def labelled(canvas: Canvas, series: list[Series], labels: Labels) -> list[Series]:
    found = chosen_labels(canvas, [curve.name for curve in series], labels)
    return [
        replace(curve, name=found[place], is_renamed=True) if place in found else curve
        for place, curve in enumerate(series)
    ]


def told_apart(series: list[Series]) -> list[Series]:
    """For curves in one panel that only a legend names: if two share a colour, each gets its own."""
    if len({curve.colour for curve in series}) == len(series):
        return series
    return [
        replace(curve, own_colour=PALETTE[place % len(PALETTE)], marker=MARKERS[place % len(MARKERS)])
        for place, curve in enumerate(series)
    ]
