"""From folders of results, or files of replicates, to their report."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from analysis.report.files import PAGE, check_folder, write_report, written_before
from analysis.reporting import build_report
from simulations.reporting.combining import read_several
from simulations.reporting.sources import Source, is_folder, read_file_run, read_run

COMBINED = "combined-report"
_SELECTION = "tables/sizes.csv"  # every page of `select` has this table, and no report does


def _default_place(source: Source) -> Path:
    path = Path(source)
    if is_folder(source):
        return path
    return path.with_name("report" if os.fspath(source) == "-" else f"{path.stem}-report")


def report(
    source: Source | Sequence[Source],
    out: Source | None = None,
    by: Sequence[str] | None = None,
    say: Callable[[str], object] = lambda note: None,
) -> Path:
    """Write the report on a folder of results, a file of `n` and `value`, or a list of them.

    Returns the page's path.
    `out` is by default that folder, NAME-report beside the file, or for several sources combined-report in
    the working directory. The columns `by` split a file into curves, and `say` gets each note on how the
    sources were read; the report holds those notes too.
    """
    sources = [source] if isinstance(source, str | os.PathLike) else list(dict.fromkeys(source))
    if not sources:
        raise ValueError("Name at least one folder or file to report on")
    for one in sources:
        if os.fspath(one) != "-" and not Path(one).exists():
            raise FileNotFoundError(f"{Path(one)} is not a folder or a file")
    first, several = sources[0], len(sources) > 1
    if by is not None and all(map(is_folder, sources)):
        raise ValueError(f"--by splits a file into curves, but {Path(first)} is a folder")
    if out is None:
        out = COMBINED if several else _default_place(first)
    check_folder(out)
    if _SELECTION in written_before(Path(out)):
        raise FileExistsError(
            f"{Path(out, PAGE)} is a page of `select`, whose result is stored nowhere else. "
            "Nothing was overwritten: choose another folder."
        )
    if several:
        run = read_several(sources, by)
    else:
        run = read_run(first) if is_folder(first) else read_file_run(first, by)
    for note in run.notes:
        say(note)
    return write_report(build_report(run), out)
