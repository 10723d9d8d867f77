"""Measurements as the rows of a Markdown table."""

from collections.abc import Iterable, Iterator

import numpy as np

from benchmarks.harness import Benchmark, Measurement

_COLUMNS = ("benchmark", "n", "program", "ms", "draws (s.e.)", "times ours", "mean value", "goal")


def _row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cells) + " |"


HEADER = _row(_COLUMNS) + "\n" + _row("---" for _ in _COLUMNS)


def _number(value: float, digits: int = 3) -> str:
    return np.format_float_positional(value, digits, fractional=False, trim="-")


def _verdict(goal: str, met: bool) -> str:
    return f"{goal}: {'met' if met else '**missed**'}"


def rows(benchmark: Benchmark, found: Measurement) -> Iterator[str]:
    our_seconds = found.ours[:, 0].mean()

    def row(program: str, timings: np.ndarray, goal: str) -> str:
        seconds, value = timings.mean(axis=0)
        draws = timings[:, 0] / found.draw_seconds
        error = draws.std(ddof=1) / np.sqrt(len(draws))
        speed = _number(1e3 * seconds), f"{_number(draws.mean())} ({_number(error, 1)})"
        return _row([*label, program, *speed, _number(seconds / our_seconds), f"{value:.3f}", goal])

    label = benchmark.name, f"{benchmark.n:,}"
    most, draws = benchmark.most_draws, np.mean(found.ours[:, 0] / found.draw_seconds)
    yield row("ours", found.ours, "" if most is None else _verdict(f"≤ {most:g} draws", draws <= most))
    for peer in benchmark.peers:
        if peer.name not in found.peers:
            yield _row([*label, peer.name, "absent", "", "", "", ""])
            continue
        timings, share = found.peers[peer.name], peer.most_share
        met = share is not None and our_seconds <= share * timings[:, 0].mean()
        yield row(peer.name, timings, "" if share is None else _verdict(f"≥ {1 / share:g} times ours", met))
