"""A progress bar on the terminal, with the time left."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from simulations.runner import Execution

LOG_SECONDS = 30.0
PATIENCE_SECONDS = 3.0  # a wait that needs no explanation
COMPILING = "(a first run compiles its kernels)"


@contextmanager
def progress_bar(shown: bool, label: str = "Replicates") -> Iterator[Callable[[Execution, int, int], None]]:
    """Gives a function of a run, the replicates done and those wanted. A log file gets a line at times."""
    console = Console(stderr=True)
    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.fields[left]}")
    bar = Progress(label, *columns, console=console, disable=not shown, refresh_per_second=4)
    task = bar.add_task("", total=None, left="")
    started = estimated = logged = time.monotonic()

    def show(run: Execution, done: int, total: int) -> None:
        nonlocal estimated, logged
        bar.update(task, completed=done, total=total)
        now = time.monotonic()
        if now - estimated > 0.5:
            estimated, seconds = now, run.seconds_left()
            unknown = COMPILING if done == 0 and now - started > PATIENCE_SECONDS else ""
            bar.update(task, left=unknown if seconds is None else f"{timedelta(seconds=round(seconds))} left")
        if not (bar.disable or console.is_interactive) and now - logged > LOG_SECONDS:
            logged = now
            console.print(bar.get_renderable())

    with bar:
        try:
            yield show
        finally:
            bar.update(task, left="")
