import sys
from pathlib import Path

import numpy as np
import pytest

import asymptotics
from benchmarks.parts import PARTS
from benchmarks.subjects.vectors import packed_widths
from benchmarks.survey import applications, library
from benchmarks.survey.case import Case, Measured, measure
from benchmarks.tables import has_section, with_section
from simulations import models
from simulations.cli import app

PAGE = "before\n<!-- a -->\nold\n<!-- /a -->\n<!-- b -->\n<!-- /b -->\nafter\n"


def subjects(cases):
    return {case.name.split(",")[0] for case in cases}


def test_the_survey_misses_no_public_name_model_or_command():
    surveyed = subjects(library.SEARCHES + library.ESTIMATORS + library.THEORY)
    assert surveyed | library.RECORDS == set(asymptotics.__all__)
    assert all(isinstance(getattr(asymptotics, name), type) for name in library.RECORDS)
    assert subjects(applications.MODELS) == set(models.available())
    commands = {command.callback.__name__ for command in app.registered_commands}
    assert subjects(applications.COMMANDS) == commands - {"verify"}  # which is the part `first-verify`


def test_each_part_has_one_place():
    pages = [Path(__file__).parents[1] / name for name in ("docs/performance.md", "benchmarks/README.md")]
    for name in PARTS:
        assert sum(has_section(page.read_text(encoding="utf-8"), name) for page in pages) == 1, name


def test_writing_replaces_one_part_and_keeps_the_rest():
    page = with_section(with_section(PAGE, "a", "first"), "a", r"new \1")
    assert page == PAGE.replace("old\n", "\nnew \\1\n\n")
    assert not has_section(PAGE, "c")


def test_gaps_are_taken_on_the_slowest_input():
    found = Measured(Case("job", 10, print, kinds=("noise", "ties")), np.array([[1, 2, 20], [1, 3, 90]]), 0)
    assert (found.worst_kind, found.over_linear, found.over_plain) == ("ties", 3, 4.5)


@pytest.mark.skipif(sys.platform != "linux", reason="memory is read from /proc")
def test_the_survey_gives_fresh_inputs_and_sees_memory():
    seen = []

    def run(sample):
        seen.append(sample.y[0])
        return np.ones(5000 * len(sample.y))

    found = measure(Case("job", 100, run, kinds=("noise", "signal")), seed=0)
    assert len(set(seen)) == len(seen) >= 8
    assert found.peak_bytes == pytest.approx(40e6, rel=0.2)


def test_only_arithmetic_on_vectors_counts_as_vectorised():
    assembly = """
        vfmadd231pd (%rax), %ymm1, %ymm0
        vaddsd %xmm1, %xmm0, %xmm0
        vmovupd %ymm0, (%rax)
        mulpd %xmm1, %xmm0
        fmla v0.2d, v1.2d, v2.2d
        fadd d0, d1, d2"""
    assert packed_widths(assembly) == [256, 128, 128]
