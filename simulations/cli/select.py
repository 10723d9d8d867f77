"""`asymptotics select`: test how many components or hidden units a data file needs."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from simulations.cli.options import Scheduler, Workers


def select(
    file: Annotated[str, Argument(metavar="FILE", help="CSV, TSV or Parquet; - is standard input.")],
    model: Annotated[
        str | None, Option(help="mixture or network.  [default: network with --target, else mixture]")
    ] = None,
    target: Annotated[str | None, Option(metavar="COLUMN", help="What a network predicts.")] = None,
    columns: Annotated[
        list[str] | None,
        Option(metavar="A,B", help="The columns to use; may be repeated.  [default: all that hold numbers]"),
    ] = None,
    covariance: Annotated[
        str | None,
        Option(
            "--covariance", "--covariance-type", help="full (the default), diag, spherical, tied, ppca or fa."
        ),
    ] = None,
    rank: Annotated[int | None, Option(help="The number of factors, for ppca and fa.")] = None,
    max_size: Annotated[int, Option(help="The most components or units to try.")] = 8,
    level: Annotated[float, Option(help="The level of each test.")] = 0.05,
    draws: Annotated[int, Option(help="Bootstrap draws; a test stops once it cannot reject.")] = 999,
    seed: Annotated[int, Option(help="The seed of the draws.")] = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: Annotated[bool, Option("--json", help="Print the result as JSON.")] = False,
    out: Annotated[
        Path | None,
        Option(
            metavar="PATH", help="A folder or NAME.html, for a page with the fits and null distributions."
        ),
    ] = None,
    quiet: Annotated[bool, Option("--quiet", help="Show no progress.")] = False,
) -> None:
    """Find how many mixture components or hidden units your data need."""
    import simulations

    if out is not None:
        from analysis.selection.page import check_out

        check_out(out)
    result = simulations.select(
        file,
        target,
        model=model,
        columns=columns or None,
        covariance_type=covariance,
        rank=rank,
        max_size=max_size,
        level=level,
        draws=draws,
        seed=seed,
        workers=workers,
        scheduler=scheduler,
        progress=not quiet,
    )
    typer.echo(json.dumps(result.to_json(), indent=2, allow_nan=False) if as_json else result)
    if out is not None:
        typer.echo(f"The page is {result.write(out).resolve()}", err=True)
