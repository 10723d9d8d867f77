import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

import simulations
from simulations.cli import app

SMALL = "critical --model interval --n 1,50 --replicates 200 --workers 1 --quiet"


def run(line):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False).stdout


def test_json_has_the_fixed_names_and_the_numbers_of_python():
    printed = json.loads(run(f"{SMALL} --level 0.1,0.2 --level 0.3 --value 2 --seed 4 --json"))
    assert {"n", "level", "value", "standard_error"} <= set(printed["critical"][0])
    assert {"n", "value", "p", "standard_error"} <= set(printed["p_values"][0])
    options = {"levels": [0.1, 0.2, 0.3], "values": 2, "replicates": 200, "seed": 4, "progress": False}
    assert printed == simulations.critical("interval", [1, 50], **options).to_json()


def test_the_terminal_and_latex_have_the_same_tables(tmp_path):
    printed = run(f"{SMALL} --level 0.1 --value 2 --set sigma=1,2 --parameters 5 --latex {tmp_path}/t.tex")
    latex = Path(tmp_path, "t.tex").read_text(encoding="ascii")
    assert "halve" in printed and "interval (sigma = 2.0)" in printed and " 2.50 " in printed
    assert all(rf"\label{{tab:{name}}}" in latex for name in ("critical-values", "p-values", "penalties"))
    assert latex.count(r"\ensuremath{\pm}") == printed.count("±")


@pytest.mark.parametrize(
    ("options", "message"),
    [("--level 5%", "--level takes numbers"), ("--latex no/such/t.tex", "folder that exists")],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        run(f"{SMALL} {options}")
