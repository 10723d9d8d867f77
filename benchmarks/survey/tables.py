"""The survey as tables, and the ranking of its gaps."""

from collections.abc import Iterator
from functools import cache

from benchmarks.survey import applications, library
from benchmarks.survey.case import Case, Measured, measure
from benchmarks.tables import Options, Rows, number

GROUPS = {
    "Searches": library.SEARCHES,
    "Estimators": library.ESTIMATORS,
    "Theory": library.THEORY,
    "Analysis and simulations": applications.APPLICATIONS,
    "Sweep models, one replicate": applications.MODELS,
    "Commands, without start-up": applications.COMMANDS,
}
RANKED, NOTICEABLE_SECONDS = 10, 0.02

_measured = cache(measure)  # the ranking reads the survey's own figures


def _measure_wanted(cases: list[Case], options: Options) -> Iterator[Measured]:
    return (_measured(case, options.seed) for case in cases if options.wants(case.name))


def survey(options: Options) -> Rows:
    """Milliseconds on the slowest input, at three sizes. A size with no unit counts rows."""
    yield "call", "small and usual size", "small", "usual", "ten times", "slowest input", "peak, MB"
    for group, cases in GROUPS.items():
        if any(options.wants(case.name) for case in cases):
            yield f"**{group}**", *[""] * 6
        for found in _measure_wanted(cases, options):
            case, times = found.case, (number(1e3 * seconds, 2) for seconds in found.worst)
            size = f"{case.sizes[0]}; {case.usual:,}" + ("" if case.counts == "rows" else f" {case.counts}")
            kind = found.worst_kind if len(case.kinds) > 1 else ""
            yield (
                case.name,
                size if case.counts else "",
                *times,
                kind,
                number(round(found.peak_bytes / 1e6, 0)),
            )


def gaps(options: Options) -> Rows:
    """The widest gaps, among calls that take 20 ms or more at ten times the usual size. Growth is that time
    over ten times the usual time, so 1 is linear. Awkwardness is that time over the time on plain noise.
    The larger of the two sets the rank."""
    yield "call", "growth", "awkwardness", "slowest input", "ms at ten times"
    every = (found for cases in GROUPS.values() for found in _measure_wanted(cases, options))
    noticeable = [found for found in every if found.worst[2] >= NOTICEABLE_SECONDS]
    for found in sorted(noticeable, key=lambda found: -max(found.over_linear, found.over_plain))[:RANKED]:
        ratios = number(found.over_linear, 2), number(found.over_plain, 2)
        yield found.case.name, *ratios, found.worst_kind, number(1e3 * found.worst[2], 2)
