"""`asymptotics report`: write the report on results that are already there."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option


def report(
    folder: Annotated[Path, Argument(metavar="DIR", help="A folder that `sweep` or `verify` wrote.")],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Folder for the report.  [default: that of the results]")
    ] = None,
) -> None:
    """Write a page, its Markdown version, figures and tables from stored results."""
    from simulations import reporting

    typer.echo(f"The report is {reporting.report(folder, out).resolve()}")
