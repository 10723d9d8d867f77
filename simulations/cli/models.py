"""`asymptotics models`: what a sweep can run."""

import json

import typer


def models() -> None:
    """List the models, with their settings, predicted laws and limits."""
    from asymptotics.numerics.sizes import size_label
    from simulations.modelling.far import FarSampled
    from simulations.models import available
    from simulations.runner.memory import in_units

    for name, kind in available().items():
        typer.secho(name, bold=True)
        typer.echo(f"  {kind.summary}\n  Predicted sup L_n, at the defaults: {kind().law.formula}")
        model = kind()
        limits = {"Largest n": model}
        if isinstance(model, FarSampled) and not model.far_needs:
            far = f"Largest n of far samples (the default above {size_label(model.far_above)})"
            limits = {"Largest n drawn directly": model.model_copy(update={"sampler": "direct"}), far: model}
        for heading, limited in limits.items():
            held = in_units(limited.memory(limited.largest_n))
            typer.echo(f"  {heading}: {size_label(limited.largest_n)}, where a replicate holds {held}")
        for setting, field in kind.model_fields.items():
            default = setting if field.default is None else f"{setting} = {json.dumps(field.default)}"
            typer.echo(f"    {default:<22} {field.description}")
        typer.echo()
