import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulations.reader import layout, read_file
from simulations.reader.replicates import read_replicates
from simulations.reporting import report


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "data.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "data.csv"

    return save


@pytest.mark.parametrize(
    "text",
    [
        "n,value\n10,1.5\n1000,-2.25\n",
        "\ufeffN;Value\r\n10;1,5\r\n1000;−2,25\r\n",
        "n\tvalue\r10\t1,5\r1e3\t-2,25",
        "My results,\n,\nn, value\n\n10, 1.5\n,\n1000 ,-2.25\n\n",
        "Results, 2024\nn,value,\n10,1.5,\n1000,-2.25,\n",
        '"","n","value"\n"1",10,1.5\n"2",1000,-2.25\n',
        'n,value\n10,"1,5"\n1000,"-2,25"\n',
    ],
)
def test_untidy_files_read_like_a_clean_one(saved, text):
    table, _ = read_file(saved(text)).complete_numbers()
    assert table.rename(columns=str.lower).to_dict("list") == {"n": [10, 1000], "value": [1.5, -2.25]}


@pytest.mark.parametrize("text", ["1.5\n2\n", "y\n1.5\n2\n", '"","y"\n"1",1.5\n"2",2\n', '"1,5"\n2\n'])
def test_a_single_column_loses_no_row(saved, text):
    assert read_file(saved(text)).complete_numbers()[0].to_numpy().tolist() == [[1.5], [2]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b\n1,2\n\n3,4o\n5,6\n", "line 4, column 'b': '4o' is not a number"),
        ('a,b\n"1,000",2.5\n', "'1,000' is ambiguous"),
        ("a;b\n1.000;2,5\n", "'1.000' is ambiguous"),
        ("a,b\n1,1e999\n", "not finite"),
        ("a\n1,5\n2,5\n", "If 1,5 is one number"),
        ("1.5,2\n3,4\n", "no header"),
        ("a,b\ncm,kg\n1,2\n", "line 1 or line 2"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "line 3: the number of cells is 3"),
        ('a,b\n1,2\n3,"4\n5,6\n', "line 3.*quotation"),
        ("a,a\n1,2\n", "two columns named 'a'"),
        ("a,b\n", "no rows"),
        ("k,a\nx,1\ny,2\nTotal,3\n", "line 4.*summary row"),
        ("1.5o\n2\n", "header or a mistyped number"),
        ("\n", "is empty"),
        ("a,b\n1,2\n".encode("utf-16"), "not UTF-8"),
        (b"PAR1 cut short", "Parquet"),
    ],
)
def test_a_refusal_names_its_cause(saved, content, cause):
    with pytest.raises(ValueError, match=cause):
        read_file(saved(content)).complete_numbers()


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1),
    st.sampled_from([",.", ";,", "\t."]),
)
def test_numbers_survive_to_the_last_bit(values, marks):
    text = pd.DataFrame({"a": 1, "b": values}).to_csv(sep=marks[0], decimal=marks[1])
    assert layout.split_text(text, "text", ()).numbers("b").tolist() == values


def test_what_is_left_out_is_said(saved):
    table, notes = read_file(saved("kind,a\nx,1\ny,NA\nz,3\n")).complete_numbers()
    assert table["a"].tolist() == [1, 3]
    assert "'kind'" in notes[0] and "1 of 3 rows" in notes[1] and "line 3" in notes[1]


def test_parquet_on_standard_input(monkeypatch):
    content = pd.DataFrame({"n": [1, 2], "value": [0.1, None]}).set_index("n").to_parquet()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    np.testing.assert_array_equal(read_replicates("-")[0], [[1, 0.1], [2, np.nan]])


def test_the_limit_on_rows_holds(saved, monkeypatch):
    monkeypatch.setattr(layout, "MOST_ROWS", 2)
    with pytest.raises(ValueError, match="limit of 2 rows"):
        read_file(saved("1\n2\n3\n"))


@pytest.mark.parametrize("n", ["0", "2.5", "NA", "1e101"])
def test_a_bad_sample_size_is_named(saved, n):
    with pytest.raises(ValueError, match="line 3, column 'n'"):
        read_replicates(saved(f"n,value\n10,1\n{n},2\n"))


def test_a_file_from_elsewhere_is_split_into_curves_and_reported(saved):
    rows = pd.DataFrame(
        [(model, n, rep) for model in ("network", "interval") for n in (10, 100) for rep in range(5)],
        columns=["Model", "n", "rep"],
    )
    rows["value"], rows["seconds"] = np.random.default_rng(0).exponential(size=(2, 20))
    rows.loc[3, "value"] = np.nan
    path, said = saved(rows.to_csv()), []
    summary = pd.read_csv(report(path, say=said.append).parent / "tables/summary.csv")
    assert summary["curve"].tolist() == ["network"] * 2 + ["interval"] * 2
    assert summary["failures"].tolist() == [1, 0, 0, 0]
    np.testing.assert_allclose(summary["mean"], rows.groupby(["Model", "n"], sort=False)["value"].mean())
    assert "1 of 20 rows as failed" in said[-1] and "'rep', 'seconds'" in said[-2]
    assert "curve" not in read_replicates(path, by=[])[0]
