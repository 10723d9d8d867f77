"""`asymptotics critical`: critical values of sup L_n, and the p-value of an observed one."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from simulations.cli.options import Scheduler, Workers, parse_settings


def critical(
    model: Annotated[str, Option(help="One of those that `asymptotics models` lists, or file.py:function.")],
    n: Annotated[str, Option("--n", help="Sample sizes: 100,1e3 or 1e2..1e6 (one a decade) or 1e2..1e6:9.")],
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="A setting of the model; hidden=1,2,3 sweeps over it."),
    ] = None,
    levels: Annotated[
        list[str] | None,
        Option(
            "--level",
            metavar="A,B",
            help="Levels of the test, and rates of overfitting; may be repeated.  [default: 0.1,0.05,0.01]",
        ),
    ] = None,
    values: Annotated[
        list[str] | None,
        Option("--value", metavar="A,B", help="Observed values of sup L_n (not of 2 L_n), for p-values."),
    ] = None,
    replicates: Annotated[
        str | None, Option(help="Plain replicates.  [default: 2000, or 10000 if exact and n is at most 1e4]")
    ] = None,
    relative_error: Annotated[
        float | None, Option(help="What importance sampling aims for in a tail probability.  [default: 0.09]")
    ] = None,
    parameters: Annotated[
        int | None, Option(help="The parameters that AIC and BIC count.  [default: the model's]")
    ] = None,
    seed: Annotated[int, Option(help="The seed of the replicates.")] = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: Annotated[bool, Option("--json", help="Print the result as JSON.")] = False,
    latex: Annotated[Path | None, Option(metavar="FILE", help="Also write the tables as LaTeX.")] = None,
    quiet: Annotated[bool, Option("--quiet", help="Show no progress.")] = False,
) -> None:
    """Simulate critical values and p-values of sup L_n."""
    from simulations.critical_values import procedure

    if latex is not None and (latex.is_dir() or not latex.parent.is_dir()):
        raise ValueError(f"--latex takes a file in a folder that exists, not {latex}")
    result = procedure.critical(
        model,
        n,
        levels=_numbers("--level", levels) if levels else procedure.LEVELS,
        values=_numbers("--value", values or []),
        settings=parse_settings(settings or []),
        replicates=replicates,
        relative_error=procedure.RELATIVE_ERROR if relative_error is None else relative_error,
        parameters=parameters,
        seed=seed,
        workers=workers,
        scheduler=scheduler,
        progress=not quiet,
    )
    typer.echo(json.dumps(result.to_json(), indent=2, allow_nan=False) if as_json else result)
    if latex is not None:
        latex.write_text(result.to_latex(), encoding="utf-8")


def _numbers(option: str, texts: list[str]) -> list[float]:
    try:
        return [float(item) for text in texts for item in text.split(",")]
    except ValueError:
        raise ValueError(
            f"{option} takes numbers with commas between them, not {','.join(texts)!r}"
        ) from None
