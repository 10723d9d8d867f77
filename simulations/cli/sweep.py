"""`asymptotics sweep`: run a study given by flags or by a TOML file."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from simulations.cli.options import Scheduler, Workers, parse_settings


def sweep(
    study: Annotated[Path | None, Argument(metavar="[STUDY.toml]", help="A study file.")] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Folder for the results; a sweep in it is continued.")
    ] = None,
    model: Annotated[str | None, Option(help="One of those that `asymptotics models` lists.")] = None,
    n: Annotated[
        str | None, Option("--n", help="Sample sizes: 100,1e3 or 1e2..1e6 (one a decade) or 1e2..1e100:12.")
    ] = None,
    replicates: Annotated[
        str | None, Option(help="One number, one for each n (2000,500), or a range (2000..100).")
    ] = None,
    standard_error: Annotated[
        float | None,
        Option(
            "--standard-error",
            "--se",
            help="Go on until each mean has this Monte Carlo standard error; --replicates is then the cap.",
        ),
    ] = None,
    seed: Annotated[int | None, Option(help="Replaces the study file's seed.  [default: 0]")] = None,
    preset: Annotated[str, Option(help="full, or the study file's smaller quick form.")] = "full",
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="A setting of the model; hidden=1,2,3 sweeps over it."),
    ] = None,
    paired: Annotated[
        bool, Option("--paired", help="Give every setting the same samples, to measure their differences.")
    ] = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Estimate time and memory from a short pilot, and write nothing.")
    ] = False,
    quiet: Annotated[bool, Option("--quiet", help="Show neither progress nor the summary.")] = False,
) -> None:
    """Simulate sup L_n over a range of sample sizes."""
    import simulations
    from simulations.cli.summary import summary

    if study is None:
        if model is None or n is None or (replicates is None and standard_error is None):
            raise ValueError(
                "Give a study file, or all of --model, --n and --replicates (or --standard-error)"
            )
        if preset != "full":
            raise ValueError("--preset needs a study file")
        chosen = parse_settings(settings or [])
        design = simulations.Study(
            model,
            n=n,
            replicates=replicates,
            standard_error=standard_error,
            settings=chosen,
            seed=seed or 0,
            paired=paired,
        )
    elif settings or paired or (model, n, replicates, standard_error) != (None,) * 4:
        raise ValueError(
            "--model, --n, --replicates, --se, --set and --paired cannot go with a study file: edit the file"
        )
    else:
        design = simulations.Study.read(study, preset, **({} if seed is None else {"seed": seed}))
    if dry_run:
        if scheduler is not None:
            raise ValueError("--dry-run times this machine: leave out --scheduler, and go by the CPU time")
        typer.echo(simulations.plan(design, out, workers))
        return
    if out is None:
        raise ValueError("Give --out, the folder for the results")
    table = simulations.sweep(design, out, workers, progress=not quiet, scheduler=scheduler)
    if not quiet:
        typer.echo(f"{summary(table, design)}\n\n{len(table):,} replicates are in {out}")
    if table["error"].notna().all():
        raise ValueError("Every replicate failed")
