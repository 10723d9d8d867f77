"""`asymptotics report`: write the report on results that are already there."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

_SOURCE = (
    "A folder that `sweep` or `verify` wrote, or a table (text, .xlsx or Parquet) with the columns n and "
    "value (- for standard input). Several are combined, with each replicate counted once."
)
_OUT = (
    "Folder for the report.  [default: that of the results, NAME-report beside a file, or ./combined-report "
    "for several sources]"
)
_BY = "A file's columns that tell curves apart, with commas between them; '' pools all rows."


def report(
    source: Annotated[list[Path], Argument(metavar="DIR|FILE...", help=_SOURCE)],
    out: Annotated[Path | None, Option(metavar="DIR", help=_OUT)] = None,
    by: Annotated[str | None, Option(metavar="COLUMNS", help=_BY)] = None,
) -> None:
    """Write a page, its Markdown version, figures and tables from stored results or files of your own."""
    from simulations import reporting

    columns = None if by is None else [name for name in by.split(",") if name.strip()]
    page = reporting.report(source, out, columns, say=lambda note: typer.echo(note, err=True))
    typer.echo(f"The report is {page.resolve()}")
