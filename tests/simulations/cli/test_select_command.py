import gzip
import io
import json
import re
import shlex
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import simulations
from analysis.selection.page import check_out
from simulations.cli import main
from simulations.reporting import report

GENERATOR = np.random.default_rng(2)
TABLE = pd.DataFrame(
    GENERATOR.standard_normal((40, 2)) + np.repeat([[0, 0], [9, 9]], 20, axis=0), columns=["a", "b"]
).round(2)
CLEAN = TABLE.to_csv(index=False)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Gives the exit status, which is the message of an error, and what was printed to each stream."""
    monkeypatch.chdir(tmp_path)

    def call(line, content=CLEAN):
        content = content.encode() if isinstance(content, str) else content
        Path("data").write_bytes(content)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
        quick = ["--draws", "19", "--max-size", "2"]
        monkeypatch.setattr(sys, "argv", ["asymptotics", "select", *quick, *shlex.split(line)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return call


def test_the_text_and_the_json_are_those_of_the_function(run):
    found = simulations.select(TABLE, draws=19, max_size=2, seed=3, progress=False)
    assert run("data --seed 3 --quiet") == (0, f"{found}\n", "")
    status, printed, progress = run("data --seed 3 --json --model mixture")
    assert (status, json.loads(printed)) == (0, found.to_json())
    assert {"null", "statistic", "p_value"} <= set(json.loads(printed)["tests"][0])
    assert "19/19" in progress


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (TABLE.to_csv(index=False, sep="\t"), None),
        (TABLE.to_parquet(), None),
        ("\ufeff" + TABLE.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n"), None),
        (CLEAN.replace("\n", "\n\n,\n"), None),
        ("Two groups in 2024\n\n" + CLEAN, "above the header"),
        ('""' + TABLE.to_csv(), "row names"),
        (TABLE.set_axis(range(1, 41)).to_csv(sep="\t", index_label=False), "row names"),
        (TABLE.assign(site="north").to_csv(index=False), "'site'"),
        (CLEAN + "NA,NA\n", "1 of 41 rows"),
        (CLEAN.replace(",", "  "), None),
        (gzip.compress(CLEAN.encode()), None),
        (CLEAN + "Mean,4.5\nSD,4.6\n", "lines 42 to 43"),
        (TABLE.assign(c=[4, "rotary", 6, 8] * 10).to_csv(index=False), "'c', because 'rotary' at line 3"),
        (TABLE.assign(c=["<25", "25-29"] * 20).to_csv(index=False), "'c', because '<25' at line 2"),
    ],
    ids=[
        "tsv",
        "parquet",
        "semicolons",
        "empty rows",
        "title",
        "row names",
        "write.table",
        "text",
        "missing",
        "spaces",
        "gzip",
        "footer",
        "a word",
        "bounds",
    ],
)
def test_messy_files_and_standard_input_equal_the_clean_file(run, caplog, content, note):
    clean = json.loads(run("data --json")[1])
    for source in ("data", "-"):
        messy = json.loads(run(f"{source} --json", content)[1])
        assert messy | {"notes": []} == clean | {"notes": []}
        if note:
            assert note in messy["notes"][0] and note in caplog.text
        else:
            assert messy["notes"] == clean["notes"]


def test_a_single_column_needs_no_header(run):
    named = json.loads(run("data --json --columns a")[1])
    bare = json.loads(run("- --json", TABLE["a"].to_csv(index=False, header=False))[1])
    assert (bare["tests"], bare["rows"]) == (named["tests"], 40)


@pytest.mark.parametrize(
    "options", ["--columns 'mass, kg' --columns 'größe [M]'", """--columns '"mass, kg", Größe [m]'"""]
)
def test_a_name_may_hold_a_comma(run, options):
    content = TABLE.set_axis(["mass, kg", "Größe [m]"], axis=1).assign(other=1).to_csv(index=False)
    assert json.loads(run(f"data --json {options}", content)[1])["columns"] == ["mass, kg", "Größe [m]"]


@pytest.mark.parametrize(
    ("line", "content", "message"),
    [
        ("data --columns a,b", CLEAN + "1.5,oops\n", "line 42, column 'b': 'oops'"),
        ("data --exclude a", CLEAN + "1.5,oops\n", "line 42, column 'b': 'oops'"),
        ("data", TABLE[["b"]].to_csv(index_label="id") + "40,oops\n", "line 42, column 'b': 'oops'"),
        ("data", CLEAN + '1.5,"1,306"\n', "'1,306' is ambiguous"),
        ("data", "Two groups, measured\n" + CLEAN, "line 1 or line 2"),
        ("-", "", "standard input is empty"),
        ("absent.csv", CLEAN, "absent.csv"),
        ("data --columns a,c", CLEAN, "'c'"),
        ("data --columns a,b --target b", CLEAN, "named twice"),
        ("data --model network", CLEAN, "--target"),
        ("data --model steps --family t", CLEAN, "belong to a mixture"),
        ("data --labels data", CLEAN, "not a file of earlier labels"),
        ("data --labels out.xlsx", CLEAN, "ends in .csv"),
        ("data --draws 9", CLEAN, "at least 19"),
        ("data --covariance round", CLEAN, "'round'"),
        ("data --out data", CLEAN, "data is a file"),
        ("data --out data/page.html", CLEAN, "data is a file"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_one_line_before_any_result(run, line, content, message):
    status, printed, _ = run(line, content)
    assert message in status and "\n" not in status and not printed


def test_users_text_stays_text_in_the_page_and_no_report_replaces_it(run):
    content = TABLE.set_axis(["<script>a</script>", r"$\frac{$"], axis=1).assign(**{"<img src=x>": "t"})
    status, printed, _ = run(r"data --target '$\frac{$' --max-size 1 --json --out page", content.to_csv())
    assert status == 0 and json.loads(printed)["model"] == "network"
    page = Path("page/index.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;a" in page and "&lt;img src=x&gt;" in page
    assert "<script" not in page and page.count("<img") == 2
    assert all(Path("page", link).exists() for link in re.findall(r'<a href="([^#"]+)"', page))
    Path("replicates.csv").write_text("n,value\n10,1\n10,2\n")
    with pytest.raises(FileExistsError, match="is a page of `select`"):
        report("replicates.csv", "page")
    assert Path("page/index.html").read_text(encoding="utf-8") == page


def test_a_name_in_html_is_one_file_that_replaces_only_its_like(run):
    Path("mine.html").write_text("mine")
    assert "not an earlier page" in run("data --out mine.html")[0]
    assert Path("mine.html").read_text() == "mine"
    assert run("data --columns a --out new/page.html")[0] == 0
    check_out(Path("new/page.html"))
    page = Path("new/page.html").read_text(encoding="utf-8")
    assert [path.name for path in Path("new").iterdir()] == ["page.html"]
    assert "at least 2 components" in page and not re.search('<a href="[^#]', page)


@pytest.mark.parametrize("skipped", [0, 1])
def test_a_column_of_row_numbers_is_left_out_despite_empty_lines_and_gaps(run, skipped):
    table = TABLE.assign(a=TABLE["a"].mask(TABLE.index == 5))
    lines = table.set_axis(np.arange(40) + skipped * (np.arange(40) >= 20)).to_csv(index_label="id").split()
    _, printed, _ = run("data --json", "\n".join([*lines[:21], "", *lines[21:]]))
    assert json.loads(printed)["columns"] == ["a", "b"]


def test_a_name_with_a_comma_is_quoted_among_the_choices(run):
    content = TABLE.rename(columns={"a": "mass, g"}).to_csv(index=False)
    assert run("data --columns z", content)[0].endswith("Choices: 'mass, g', b.")


@pytest.mark.parametrize("out", ["locked/new/folder", "locked/page.html"])
def test_a_place_that_cannot_be_written_is_refused_before_any_work(run, monkeypatch, out):
    Path("locked").mkdir()
    monkeypatch.setattr("os.access", lambda path, mode: Path(path).name != "locked")  # root ignores modes
    status, printed, _ = run(f"data --out {out}")
    assert "may not write in" in status and not printed


def test_the_labels_are_the_users_table_with_every_row_and_their_text(run):
    table = TABLE.assign(**{"class": "=1+1", "minus": "-"}).set_axis([f"r{i}" for i in range(40)])
    table.loc["r3", "a"], table.loc["r4", ["a", "b"]] = np.nan, np.nan
    for _ in range(2):  # it replaces its like
        assert run("data --labels new/out.csv", table.to_csv(sep=";", decimal=","))[0] == 0
    written = pd.read_csv("new/out.csv", sep=";", decimal=",", index_col=0)
    pd.testing.assert_frame_equal(written[["a", "b", "minus"]], table[["a", "b", "minus"]])
    assert set(written["class_given"]) == {"'=1+1"}
    assert written["class"].fillna(0).tolist() == [1] * 4 + [0] + [1] * 15 + [2] * 20
    assert written[["probability_1", "probability_2"]].drop("r4").sum(axis=1).tolist() == pytest.approx(
        [1] * 39
    )


def test_families_weights_and_exclusions_reach_the_fit(run):
    content = TABLE.assign(k=np.arange(40) ** 2 % 7, w=2, other=GENERATOR.random(40)).to_csv(index=False)
    found = json.loads(
        run(
            "data --json --family t --family K=Poisson --covariance EEI --weights w --exclude other", content
        )[1]
    )
    assert (found["family"], found["covariance"], found["n"]) == ("t+poisson", "tied-diag", 80)
    assert {one["parameter"] for one in found["estimates"]} == {
        "weight",
        "location",
        "scale",
        "mean",
        "degrees of freedom",
    }


def test_change_points_are_placed_in_the_column_of_times(run):
    content = TABLE.assign(c=[4, "rotary"] * 20, year=np.arange(1961, 2001)).to_csv(index=False)
    for options, start in (("", 1981), ("--exclude year", 21)):
        found = json.loads(
            run(f"data --json --model steps --target a --labels out.csv {options}", content)[1]
        )
        assert [one["value"] for one in found["estimates"] if one["parameter"] == "start"] == [start]
        assert pd.read_csv("out.csv")["class"].tolist() == [1] * 20 + [2] * 20
