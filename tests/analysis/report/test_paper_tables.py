import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

import simulations
from analysis.claims import all_claims, judge
from analysis.report import Table, to_latex
from analysis.report.latex import table_to_latex
from analysis.report.latex_text import escape
from analysis.report.run import Run
from analysis.report.sections import estimates
from analysis.reporting import build_report
from analysis.verdicts import Verdict
from simulations.reporting import read_run


@pytest.fixture(scope="module")
def tables():
    """Every table of a report on the claims about growth, from made-up rows of which some failed."""
    n = np.repeat([100, 1000, 10_000, 100_000], 120)
    value = np.log(n) + np.random.default_rng(0).gumbel(size=len(n))
    value[0] = np.nan
    rows = pd.DataFrame({"model": "interval", "n": n, "value": value, "exact": True, "error": None})
    growth = ("theorem-3", "theorem-4", "theorem-5", "hartigan")  # the others need measures of their own
    claims = [claim for claim in all_claims() if claim.name.startswith(growth)]
    studies = {study: rows for claim in claims for study in claim.studies}
    studies["bell"] = studies["network"] = rows.assign(model="bell", true_units=0, upper=value + 1)
    studies["restarts"] = rows.assign(model="mine", restarts=value - 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("analysis.report.main_line.growth.figures", lambda *args, **options: [])
        for section in ("estimates", "search", "chi_square", "known_laws"):
            patch.setattr(f"analysis.report.sections.{section}.figures", lambda *args, **options: [])
        patch.setattr("analysis.claims.claim.figures", lambda *args, **options: [])
        return list(build_report(Run("Title", studies, verdicts=judge(studies))).all(Table))


def test_every_table_shows_replicates_failures_and_standard_errors(tables):
    counted = [table for table in tables if not table.name.startswith("design-")]
    assert {"verdicts", "growth", "summary", "bracket", "restarts", "laws", "chi-square"} < {
        table.name for table in counted
    }
    for table in counted:
        header = {name.lower() for name in table.header}
        assert "replicates" in header and header & {"failed", "failures", "failed replicates"}, table.name
        if table.name not in ("verdicts", "failures"):  # these hold no estimate
            assert "se" in header or any("±" in cell for row in table.rows for cell in row), table.name


def test_the_design_is_stated(tmp_path):
    simulations.sweep(simulations.Study("regular", n=[20], replicates=5, seed=2**100, aims="Why."), tmp_path)
    (table,) = (
        table for table in build_report(read_run(tmp_path)).all(Table) if table.name == "design-sweep"
    )
    design = table.data.groupby("Part", sort=False)["Design"].agg(" ".join)
    assert list(design.index) == ["Aims", "Data", "Estimands", "Methods", "Measures", "Seed", "Versions"]
    assert design["Aims"] == "Why." and "20 (5)" in design["Data"] and "exact" in design["Methods"]
    assert str(2**100) in design["Seed"] and f"numpy {np.__version__}" in design["Versions"]


def test_text_stays_text():
    assert escape(r"\bf 5% a_b--c") == r"\ensuremath{\backslash}bf 5\% a\_b-{}-c"
    assert escape("Erdős 10¹⁵ δ") == r"Erd\H{o}s 10\ensuremath{{}^{15}} \ensuremath{\delta}"
    assert "U+4E2D" in escape("中")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_pdflatex_sets_every_table_within_the_page(tables, tmp_path):
    signs = "".join(map(chr, [*range(0x250), *range(0x370, 0x400), *range(0x2010, 0x2300)]))
    odd = pd.DataFrame({"[a]": [signs[i : i + 8] for i in range(0, len(signs), 8)], "*": "x" * 150})
    wide = pd.DataFrame(np.full((2, 30), -1 / 3))
    body = "\\clearpage\n".join(
        [
            *map(table_to_latex, tables),
            to_latex(odd, " ".join(signs[32:127]) + "中" * 30, "odd"),
            to_latex(wide),
        ]
    )
    head = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "paper.tex").write_text(f"{head}\n{body}\\end{{document}}", encoding="ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace", timeout=60)
    assert done.returncode == 0, done.stdout[-1000:]
    assert "Float too large" not in done.stdout
    assert "Overfull" not in done.stdout


def test_general_tables_hold_each_curve_of_suprema_once(tmp_path):
    studies = {
        "near": simulations.Study("hartigan", n=[10, 30], replicates=5),
        "far": simulations.Study("hartigan", n=[100, 300], replicates=5),
        "other": simulations.Study("limit", n=[1, 2, 3], replicates=5),
    }
    tables = {name: simulations.sweep(s, tmp_path / name, 1, progress=False) for name, s in studies.items()}
    designs = {name: simulations.describe(tmp_path / name) for name in studies}
    run = Run("Title", tables, designs, [Verdict("claim", "Claim", "", "", (), ())])
    (section,) = estimates.sections(run)
    growth, summary = (table.data for table in section.blocks)
    assert growth["curve"].tolist() == ["Hartigan's mixture"] and summary["n"].tolist() == [10, 30, 100, 300]
    overview = build_report(read_run(tmp_path / "other")).sections[0]
    assert any("is not sup Lₙ" in getattr(block, "lead", "") for block in overview.blocks)
