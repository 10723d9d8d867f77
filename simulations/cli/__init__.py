"""The `asymptotics` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import os
import sys
from typing import Annotated

import typer

from simulations.cli.critical import critical
from simulations.cli.models import models
from simulations.cli.output import spell_out_what_cannot_be_encoded
from simulations.cli.replay import replay
from simulations.cli.report import report
from simulations.cli.select import select
from simulations.cli.sweep import sweep
from simulations.cli.verify import verify

INTERRUPTED = 130

app = typer.Typer(
    help="Simulate and check the likelihood ratios of unidentifiable models.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (verify, select, critical, sweep, report, replay, models):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"conic-asymptotics {version('conic-asymptotics')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    spell_out_what_cannot_be_encoded()
    try:
        app()
    except (ValueError, OSError, MemoryError) as error:
        sys.exit(f"Error: {str(error) or 'out of memory'}")
    except SystemExit as stop:
        if stop.code != INTERRUPTED:
            raise
        resumable = sys.argv[1:2] in (["sweep"], ["verify"]) and "--dry-run" not in sys.argv
        advice = " Finished work is saved: run the same command to go on." if resumable else ""
        print(f"\nInterrupted.{advice}", file=sys.stderr)
        sys.stdout.flush()
        os._exit(INTERRUPTED)  # a normal exit would wait for the replicates in flight
