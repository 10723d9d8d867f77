"""`asymptotics select`: test how many components, hidden units or change points a data file needs."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from simulations.cli.options import Scheduler, Workers


def select(
    file: Annotated[
        str,
        Argument(
            metavar="FILE", help="A table as text, .xlsx or Parquet, compressed or not; - is standard input."
        ),
    ],
    model: Annotated[
        str | None, Option(help="mixture, network or steps.  [default: network with --target, else mixture]")
    ] = None,
    target: Annotated[
        str | None,
        Option(metavar="COLUMN", help="What a network or regressions predict; the series of steps."),
    ] = None,
    columns: Annotated[
        list[str] | None,
        Option(metavar="A,B", help="The columns to use; may be repeated.  [default: all that hold numbers]"),
    ] = None,
    exclude: Annotated[list[str] | None, Option(metavar="A,B", help="Columns to leave out.")] = None,
    weights: Annotated[
        str | None, Option(metavar="COLUMN", help="Counts of rows if whole numbers, else sampling weights.")
    ] = None,
    family: Annotated[
        list[str] | None,
        Option(
            metavar="[COLUMN=]NAME",
            help="normal, t, lognormal, shifted-lognormal, poisson, negative-binomial, binomial, "
            "categorical or regression; may be repeated.  [default: by BIC]",
        ),
    ] = None,
    covariance: Annotated[
        str | None,
        Option(
            "--covariance",
            "--covariance-type",
            help="full, diag, spherical, tied, tied-diag, tied-spherical, tied-orientation, tied-shape, "
            "ppca or fa. Alone it means the normal family.  [default: by BIC]",
        ),
    ] = None,
    rank: Annotated[int | None, Option(help="The number of factors, for ppca and fa.")] = None,
    trials: Annotated[int | None, Option(help="Of a binomial.  [default: estimated]")] = None,
    max_size: Annotated[int, Option(help="The most components, units or change points to try.")] = 8,
    level: Annotated[float, Option(help="The level of each test.")] = 0.05,
    draws: Annotated[int, Option(help="The most bootstrap draws for a test.")] = 999,
    stop_early: Annotated[bool, Option(help="Stop a test once its answer is clear.")] = True,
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
    labels: Annotated[
        Path | None,
        Option(metavar="OUT.csv", help="Write your table with each row's class and probabilities."),
    ] = None,
    quiet: Annotated[bool, Option("--quiet", help="Show no progress.")] = False,
) -> None:
    """Find how many mixture components, hidden units or change points your data need."""
    import simulations

    if out is not None:
        from analysis.selection.page import check_out

        check_out(out)
    if labels is not None:
        from analysis.selection.labels import check_labels

        check_labels(labels, file)
    pairs = (text.rpartition("=") for text in family or ())
    result = simulations.select(
        file,
        target,
        model=model,
        columns=columns or None,
        exclude=exclude,
        weights=weights,
        family={column: name for column, _, name in pairs} or None,
        covariance_type=covariance,
        trials=trials,
        stop_early=stop_early,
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
    if labels is not None:
        typer.echo(f"The labels are in {result.write_labels(labels).resolve()}", err=True)
    if out is not None:
        typer.echo(f"The page is {result.write(out).resolve()}", err=True)
