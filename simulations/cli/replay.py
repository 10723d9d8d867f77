"""`asymptotics replay`: rebuild one replicate of a sweep."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from simulations.cli.options import parse_settings


def replay(
    folder: Annotated[Path, Argument(metavar="DIR", help="A folder that `sweep` wrote.")],
    n: Annotated[str, Option("--n", metavar="N", help="The sample size, such as 1000 or 1e6.")],
    replicate: Annotated[int, Option(metavar="R", help="The replicate's number, from 0.")],
    model: Annotated[
        str | None,
        Option(metavar="NAME", help="Which model, if there are several. Your own is file.py:function."),
    ] = None,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE", help="Which setting, if there are several.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Folder for the files.  [default: replay-N-R]")
    ] = None,
) -> None:
    """Rebuild one replicate, check its value, and write its sample, witness and plot."""
    from simulations.sweeps.replay import rebuilding
    from simulations.sweeps.replay.result import require_free

    chosen = {}
    for name, values in parse_settings(settings or []).items():
        if len(values) != 1:
            raise ValueError(f"--set {name} takes one value here, not {len(values)}")
        chosen[name] = values[0]
    out = out or Path(f"replay-{n}-{replicate}")
    require_free(out)
    result = rebuilding.replay(folder, n=n, replicate=replicate, model=model, settings=chosen)
    paths = result.save(out)
    typer.echo(f"{result}\nWrote {', '.join(path.name for path in paths)} in {out}")
