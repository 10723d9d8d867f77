"""python -m benchmarks [PART ...] [--write PAGE ...]: measure, and print Markdown tables."""

import argparse
import logging
import os
import platform
import re
import warnings
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from asymptotics.mixtures.fitted.diagnostics import MixtureWarning
from benchmarks.parts import ON_REQUEST, PARTS, USUAL
from benchmarks.tables import Options, captioned, has_section, with_section
from benchmarks.timing import stopwatch


def _machine() -> str:
    processors = Path("/proc/cpuinfo")
    names = re.findall(r"model name\s*: (.*)", processors.read_text()) if processors.exists() else []
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numba", "numpy", "scikit-learn"))
    processor = names[0] if names else platform.machine()
    return f"{processor}, {os.cpu_count()} cores; Python {platform.python_version()}, {libraries}"


def _lines(part: str, options: Options) -> Iterator[str]:
    with stopwatch() as elapsed:
        for table in PARTS[part]:
            yield from captioned(table, options)
    yield f"<sub>`python -m benchmarks {part}`, {elapsed.wall:.0f} s. {_machine()}.</sub>"


def _write(path: Path, part: str, lines: list[str]) -> None:
    if has_section(page := path.read_text(encoding="utf-8"), part):
        path.write_text(with_section(page, part, "\n".join(lines)), encoding="utf-8")


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Measure speed and memory.")
    names = f"{', '.join(USUAL)} (by default all these), and {', '.join(ON_REQUEST)}"
    parser.add_argument("parts", nargs="*", metavar="PART", default=list(USUAL), help=names)
    parser.add_argument(
        "--write", type=Path, action="append", default=[], metavar="PAGE", help="replace its parts' tables"
    )
    parser.add_argument(
        "--only", action="append", default=[], metavar="TEXT", help="rows with this in the name"
    )
    parser.add_argument("--data", type=Path, help="folder of the public data files that the page names")
    parser.add_argument("--seed", type=int, default=Options().seed, help="of the synthetic samples")
    arguments = parser.parse_args()
    if unknown := [part for part in arguments.parts if part not in PARTS]:
        parser.error(f"no such part: {', '.join(unknown)}. There are {', '.join(PARTS)}")
    if arguments.seed < 0:
        parser.error("--seed must be at least 0")
    if arguments.data and not arguments.data.is_dir():
        parser.error(f"--data: {arguments.data} is not a folder")
    if arguments.write and arguments.only:
        parser.error("--write replaces whole parts, so it cannot go with --only")
    try:
        for page in arguments.write:
            if not any(has_section(page.read_text(encoding="utf-8"), part) for part in arguments.parts):
                parser.error(f"--write: {page} has a place for none of these parts")
    except (OSError, ValueError) as error:
        parser.error(f"--write: {error}")
    return arguments


def main() -> None:
    arguments = _arguments()
    options = Options(arguments.seed, arguments.data, tuple(arguments.only))
    logging.getLogger("simulations").setLevel(logging.ERROR)
    for category in (ConvergenceWarning, MixtureWarning):
        warnings.simplefilter("ignore", category)
    with threadpool_limits(1):
        for part in arguments.parts:
            print(f"\n## {part}\n")
            lines = []
            for line in _lines(part, options):
                print(line, flush=True)
                lines.append(line)
            for page in arguments.write:
                _write(page, part, lines)


if __name__ == "__main__":
    main()
