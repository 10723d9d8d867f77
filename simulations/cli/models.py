"""`asymptotics models`: what a sweep can run."""

import json

import typer


def models() -> None:
    """List the models, with their settings, predicted laws and limits."""
    from simulations.models import available
    from simulations.runner.memory import in_units

    for name, kind in available().items():
        typer.secho(name, bold=True)
        typer.echo(f"  {kind.summary}\n  Predicted sup L_n, at the defaults: {kind().law.formula}")
        largest = kind().largest_n
        typer.echo(f"  Largest n: {largest:,}, where a replicate holds {in_units(kind().memory(largest))}")
        for setting, field in kind.model_fields.items():
            default = setting if field.default is None else f"{setting} = {json.dumps(field.default)}"
            typer.echo(f"    {default:<22} {field.description}")
        typer.echo()
