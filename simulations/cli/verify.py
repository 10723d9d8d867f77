"""`asymptotics verify`: simulate, judge each claim, and write the report."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from simulations.cli.options import Scheduler

if TYPE_CHECKING:
    from analysis.verdicts import Verdict

_COLOURS = {"supported": "green", "inconclusive": "yellow", "contradicted": "red"}


def verify(
    preset: Annotated[str, Option(help="quick (minutes) or full (more replicates, larger n).")] = "quick",
    seed: Annotated[int, Option(min=0, help="The seed of every study.")] = 0,
    workers: Annotated[int | None, Option(min=1, help="Threads.  [default: all cores]")] = None,
    scheduler: Scheduler = None,
    out: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            help="Folder for the results; a run in it is continued.  [default: results/PRESET-SEED]",
        ),
    ] = None,
) -> None:
    """Check the theorems by simulation, and write a report with a verdict on each."""
    from analysis.report import write_report
    from analysis.report.files import check_folder, possible_clashes
    from analysis.reporting import build_report
    from simulations import reporting
    from simulations.runner.second_process import second_process
    from simulations.verifying import verification, warm_up

    def say(message: str) -> None:
        typer.echo(message, err=True)

    studies = verification.preset_studies(preset, seed)
    folder = out or Path("results", f"{preset}-{seed}")
    check_folder(folder)
    check_folder(folder, possible_clashes(folder))
    verification.claim_folder(folder, preset, seed)
    if scheduler is None:
        say("Compiling the kernels: this can take a few minutes the first time, and they are then cached.")
        with second_process(warm_up.__name__, preset, workers):
            warm_up.compile_kernels(studies.values())
    verification.simulate(studies, folder, workers, say, scheduler)
    say("Judging the claims and writing the report.")
    run = reporting.read_run(folder)
    verification.write_verdicts(run.verdicts, folder)
    page = write_report(build_report(run), folder)
    show_verdicts(run.verdicts)
    typer.echo(f"The report is {page.resolve()}")


def show_verdicts(verdicts: "Sequence[Verdict]") -> None:
    """A row for each claim, and under it only the cases and controls that are not as they should be."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from analysis.verdicts import CAVEAT, reservations

    table = Table("Claim", "Verdict", "Cases\npassing", "Controls\nrejected", box=box.HORIZONTALS)
    table.columns[1].no_wrap = True
    for verdict in verdicts:
        cases = [case for case in verdict.evidence if case.outcome != "supported"]
        controls = [control for control in verdict.controls if not control.rejected]
        counts = (
            f"{len(every) - len(against)} of {len(every)}"
            for every, against in ((verdict.evidence, cases), (verdict.controls, controls))
        )
        table.add_row(
            Text(verdict.title), Text(verdict.verdict, f"bold {_COLOURS[verdict.verdict]}"), *counts
        )
        further = [case for case in cases if not case.required and case.outcome == "inconclusive"]
        for case in (case for case in cases if case not in further):
            table.add_row(Text(f"  {case.subject}"), Text(case.outcome, _COLOURS[case.outcome]))
        if further:
            table.add_row(Text(f"  Further cases, beyond this run: {len(further)}", "dim"))
        for control in controls:
            table.add_row(
                Text(f"  Control: {control.subject}"),
                Text("passes" if control.outcome == "supported" else "not judged", "red"),
            )
    Console().print(table, Text("\n".join([*reservations(verdicts), CAVEAT])))
