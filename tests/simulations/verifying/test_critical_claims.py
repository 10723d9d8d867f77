"""The slides' claims on their quick studies, with a seed that the presets do not use."""

import json

import numpy as np
import pytest

from analysis.claims import all_claims
from analysis.claims.critical_lines.section import sections
from analysis.report.run import Run
from simulations.illustrations import landscapes
from simulations.sweeps.study import Study
from simulations.verifying import verification

CONTROLS = {
    "slides-theorem-1": ["contradicted"],
    "slides-theorem-2": ["contradicted"],
    "slides-corollary-3": ["contradicted"],
    "slides-theorem-4": ["contradicted", "inconclusive"],
}
CLAIMS = [claim for claim in all_claims() if claim.name in CONTROLS]


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    names = {name for claim in CLAIMS for name in claim.studies}
    studies = {name: Study.read(verification.STUDIES / f"{name}.toml", "quick", seed=101) for name in names}
    return verification.simulate(studies, tmp_path_factory.mktemp("critical"), workers=1)


@pytest.mark.parametrize("name", CONTROLS)
def test_the_claim_holds_and_its_controls_fail(name, tables):
    verdict = next(claim for claim in CLAIMS if claim.name == name).judge(tables)
    assert verdict.verdict == "supported"
    assert sorted(control.outcome for control in verdict.controls) == CONTROLS[name]
    assert not any(case.failures for case in verdict.evidence + verdict.controls)
    json.dumps(verdict.to_json(), allow_nan=False)


def test_the_figures_show_what_their_captions_say():
    landscape, plateau = landscapes.landscape(), landscapes.plateau()
    near = landscape[np.isclose(landscape["apart"], 0.005) & ~landscape["rho"].round(9).isin([0, 1])]
    assert ((near["excess"] > 0) == (near["kind"] == "minimum")).all()
    on_line = np.isclose(plateau["loss"], plateau["line"], rtol=0.05)
    lengths = plateau[on_line].groupby("start").size()
    assert len(lengths) == 3 and (np.diff(lengths) < -50).all()
    assert (plateau.groupby("start")["loss"].last() < plateau["line"].iloc[0] / 2).all()
    run = Run("Title", {}, illustrations={"landscape": landscape, "plateau": plateau})
    (section,) = sections(run)
    assert [block.name for block in section.blocks] == ["critical-landscape", "critical-plateau"]
