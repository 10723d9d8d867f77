import bz2
import gzip
import io
import lzma
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.tables.text import to_csv
from simulations.reader import formats, limits, read_file
from simulations.reader.layout import find_table
from simulations.reader.replicates import read_replicates
from simulations.reader.text import split_text
from simulations.reporting import report

PLANTS = "name,height,mass\nfern,1.5,12\nmoss,0.25,7\nreed,2,30\noak,9.5,41\nivy,3,18\nrush,1.25,22\n"
NUMBERS = {"height": [1.5, 0.25, 2, 9.5, 3, 1.25], "mass": [12, 7, 30, 41, 18, 22]}
BARE = pd.DataFrame(NUMBERS).to_csv(index=False)


def zipped(content, names=("data.csv",)):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(*sheets, corner="A1"):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        start = sheet[corner]
        for i, row in enumerate(rows):
            for j, value in enumerate(row):
                sheet.cell(start.row + i, start.column + j, value)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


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
        "    n  value \r\n   10    1.5 \r\n 1000  -2.25 \r\n",
        "k,n,value\nx,10,1.5,\ny,1000,-2.25,\n",
        "n value\n10 1,5\n1000 -2,25\n",
        "# n value\n1e1 1.5\n1e3 -2.25\n",
        '"n" "value"\n"3" 10 1.5\n"7" 1000 -2.25\n',
        '"n" "value"\n"Mazda RX4" 10 1.5\n"Fiat, 128" 1000 -2.25\n',
        'n,"a;b|c",value\n10,"d;e|f",1.5\n1000,"g;h|i",-2.25\n',
        "n,tags,value\n10,d;e,1.5\n1000,g;h,-2.25\n",
        "n,site,value\n10,plot 1 2 3 a,1.5\n1000,plot 4 5 6 b,-2.25\n",
        "day;n;value\n01.01.2024;10;1,5\n02.01.24;1000;-2,25\n",
        "a,b,n,value\nx,y,NA,NA\nx,z,10,1.5\nx,y,1000,-2.25\n",
    ],
)
def test_untidy_files_read_like_a_clean_one(saved, text):
    table, _ = read_file(saved(text)).complete_numbers()
    assert table.rename(columns=str.lower).to_dict("list") == {"n": [10, 1000], "value": [1.5, -2.25]}


@pytest.mark.parametrize(
    "text",
    [
        "1.5\n2\n",
        "y\n1.5\n2\n",
        '"","y"\n"1",1.5\n"2",2\n',
        '"y"\n"1" 1.5\n"2" 2\n',
        '"1,5"\n2\n',
        "Fish of the lake, by length\n\nbody length\n1.5\n2\n",
        "y,\n1.5,\n2,\n",
        "y\n1.5\n2\nSource: a survey\n",
        "0\n1.5\n2.0\n",
        ",0\n0,1.5\n1,2.0\n",
    ],
)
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
        (BARE + "17.5,130\n", "line 8.*summary row"),
        (PLANTS + "together,17.5,130\nSource: a survey\n", "line 8.*summary row"),
        (PLANTS + ",,130\n", "line 8.*summary row"),
        ("y\n1.12\n2.26\n3.31\n2.53\n1.94\n11.15\n", "line 7.*summary row"),
        ("k;mass\na;987\nb;1.306\n", "line 3, column 'mass': '1.306' is ambiguous"),
        ("k;mass\na;987\nb;1,306\n", "line 3, column 'mass': '1,306' is ambiguous"),
        ("k;mass\na;2.400\nb;1.306\n", "'2.400' is ambiguous"),
        ("k\tmass\na\t987\nb\t1.306\n", "'1.306' is ambiguous"),
        ("mass\n987\n1.306\n", "'1.306' is ambiguous"),
        ("mass\n987\n1,306\n950\n", "'1,306' is ambiguous"),
        ("mass\n987\n1 306\n950\n", "'1 306' is ambiguous"),
        ("mass\n9 172\n10 306\n11 950\n", "no header"),
        ("0,1\n1,1\n0,0\n", "no header"),
        ("a,1,2\nb,3,4\n", "no header"),
        (gzip.compress(PLANTS.encode())[:-9], "compressed file"),
        (zipped(PLANTS, ["a.csv", "b.csv"]), "holds 2 files"),
        (zipped("<", ["[Content_Types].xml", "b"]), "cannot be read as a workbook"),
        ("1.5o\n2\n", "header or a mistyped number"),
        ("\n", "is empty"),
        ("a,b\n1,2\n".encode("utf-16"), "not UTF-8"),
        (b"PAR1 cut short", "Parquet"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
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
    text += marks[0].join(["-1", "0", f"0{marks[1]}5"])  # which proves the mark, and is no sum
    assert find_table(*split_text(text.encode(), ""), "", (), []).numbers("b").tolist() == [*values, 0.5]


def test_what_is_left_out_is_said(saved):
    table, notes = read_file(saved("kind,a\nx,1\ny,NA\nz,3\n")).complete_numbers()
    assert table["a"].tolist() == [1, 3]
    assert "'kind'" in notes[0] and "1 of 3 rows" in notes[1] and "line 3" in notes[1]


def test_parquet_on_standard_input(monkeypatch):
    content = pd.DataFrame({"n": [1, 2], "value": [0.1, None]}).set_index("n").to_parquet()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    np.testing.assert_array_equal(read_replicates("-")[0], [[1, 0.1], [2, np.nan]])


@pytest.mark.parametrize(
    ("text", "values", "noted"),
    [
        ("k;mass\na;987\nb;1.306\nc;1.3060\n", [987, 1.306, 1.306], False),
        ("k;mass\n0,5;987\n2;1,306\n", [987, 1.306], False),
        ("k,mass\na,987\nb,1.306\n", [987, 1.306], False),
        ("k;mass\na;2,400\nb;1,306\n", [2.4, 1.306], True),
        ("mass\n2.400\n1.306\n", [2.4, 1.306], True),
        ("k;mass\n" + "a;1\n" * 1500 + "a;2,5\n", [1] * 1500 + [2.5], False),
    ],
    ids=range(6),
)
def test_three_decimals_are_read_where_the_file_shows_them_to_be_decimals(saved, text, values, noted):
    file = read_file(saved(text))
    assert file.numbers("mass").tolist() == values
    assert ("decimal mark" in str(file.notes)) == noted


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "text",
    [
        PLANTS + "Total,17.5,130\n",
        PLANTS + "Mean,2.9,21.7\nSD,3.3,12.4\n",
        PLANTS + "Min,0.25,7\nMax,9.5,41\n",
        PLANTS + "Total,17.5,130\n\nSource: Smith, 2024\n",
        PLANTS + "Total (n=12),17.5,130\nCounted by us,,\n",
        PLANTS + "Mean value:,2.9,21.7\nn,6,6\n",
        PLANTS + ",Total,130\n",
        PLANTS + "Exported on Monday\n",
        BARE + "Max,41\n",
        BARE + "Source: Smith, 2024\n",
    ],
    ids=lambda text: text[-25:],
)
def test_a_footer_is_left_out_with_a_note(saved, text, separator):
    table, notes = read_file(saved(text.replace(",", separator))).complete_numbers()
    assert table.to_dict("list") == NUMBERS
    assert notes[0].startswith(("Left out line 8,", "Left out lines 8 to"))


@pytest.mark.parametrize(
    "text",
    [
        PLANTS + "Max,1,2\n",
        PLANTS + "Sumac,1,2\n",
        PLANTS + "elm,,\n",
        PLANTS.replace("moss", "average") + "average,1,2\n",
        "id,y\n" + "".join(f"SD-{k},{k % 3}\n" for k in range(7)),
        "y\n" + "".join(f"{2**k}\n" for k in range(14)),
        "a,b\n" + "0,0\n" * 6 + "1,1\n1,1\n",
        "y\n0\n13\n14\n",
    ],
    ids=lambda text: text[-20:],
)
def test_data_that_resemble_a_footer_stay(saved, text):
    file = read_file(saved(text))
    assert (len(file.cells), file.notes) == (text.count("\n") - 1, [])


def test_spaces_that_may_separate_thousands_are_noted(saved):
    assert "1 306 as several cells" in read_file(saved("body mass\n1 306\n2 400\n")).notes[0]


def test_a_total_among_the_data_is_named(saved):
    assert "Line 3 has 'Subtotal'" in read_file(saved(PLANTS.replace("moss", "Subtotal"))).notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "k,2023,2024\n1,5,6\n2,7,8\n",
        "land,2023,2024\nFR,5,6\nDE,7,8\n",
        "0,1\n0.5,6.0\n0.7,8.0\n",
        "k,Na\na,6\nb,8\n",
    ],
)
def test_a_name_may_look_like_a_value(saved, text):
    file = read_file(saved(text))
    assert (file.columns, file.numbers(file.columns[-1]).tolist()) == (text.split()[0].split(","), [6, 8])


@pytest.mark.parametrize("text", ["0 14 8 10 \n", "0,14,NA,8,10,", "0\n14\n8\n10\n"])
def test_values_on_one_line_are_a_column(saved, text):
    assert read_file(saved(text)).complete_numbers()[0]["x"].tolist() == [0, 14, 8, 10]


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zipped])
def test_a_compressed_file_is_read_and_limited_by_its_content(saved, monkeypatch, pack):
    assert read_file(saved(pack(PLANTS.encode()))).complete_numbers()[0].to_dict("list") == NUMBERS
    for module in (formats, limits):
        monkeypatch.setattr(module, "MOST_BYTES", 10_000)
    with pytest.raises(ValueError, match="limit of 10,000 bytes"):
        read_file(saved(pack(b"1\n" * 5001)))


@pytest.mark.parametrize("corner", ["A1", "C4"])
def test_a_workbook_is_read_like_text_but_its_numbers_are_never_ambiguous(saved, corner):
    rows = [["Plants"], ["name", "mass"], ["fern", 987], ["moss", 1.306], ["reed", None], ["Total", 988.306]]
    file = read_file(saved(workbook(rows, [["other"], [1]], corner=corner)))
    first = int(corner[1]) + 2
    assert file.numbers("mass").fillna(0).to_dict() == {first: 987, first + 1: 1.306, first + 2: 0}
    assert "'Sheet1'" in file.notes[0] and "Plants" in file.notes[1] and "Total" in file.notes[2]
    assert read_file(saved(workbook([[987], [1.306]], corner=corner))).numbers("x").tolist() == [987, 1.306]


def test_a_workbook_names_its_extra(saved, monkeypatch):
    path = saved(workbook([["a"], [1]]))
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(ValueError, match=r"\[excel\]"):
        read_file(path)


@pytest.mark.parametrize(("corner", "limit"), [("XFD2", "1,000 columns"), ("ALL30000", "20,000,000 cells")])
def test_a_far_cell_in_a_workbook_is_refused(saved, corner, limit):
    with pytest.raises(ValueError, match=f"limit of {limit}"):
        read_file(saved(workbook([[1]], corner=corner)))


@pytest.mark.parametrize(
    "content",
    ["1\n2\n3\n", "1 2 3", workbook([[1], [2], [3]]), pd.DataFrame({"a": [1, 2, 3]}).to_parquet()],
    ids=["text", "one line", "workbook", "parquet"],
)
def test_the_limit_on_rows_holds(saved, monkeypatch, content):
    monkeypatch.setattr(limits, "MOST_ROWS", 2)
    with pytest.raises(ValueError, match="limit of 2 rows"):
        read_file(saved(content))


def test_our_csv_tells_excel_that_it_is_utf_8(saved):
    table = pd.DataFrame({"δ": [0.5, 1.5], "law": ["χ²", "log"]})
    path = saved(to_csv(table))
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    pd.testing.assert_frame_equal(pd.read_csv(path), table)
    assert read_file(path).numbers("δ").tolist() == [0.5, 1.5]


@pytest.mark.parametrize(("name", "prefix"), [("trial", ""), ("sim_id", ""), ("Lauf", ""), ("sample", "s")])
def test_a_column_that_numbers_the_replicates_splits_no_curve(saved, name, prefix):
    rows = [f"{prefix}{r},{hidden},{n},1.5" for hidden in (1, 2, 3) for n in (10, 99) for r in range(1, 6)]
    table, _ = read_replicates(saved("\n".join([f"{name},hidden,n,value", *rows])))
    assert table["curve"].value_counts().to_dict() == {f"hidden = {hidden}": 10 for hidden in (1, 2, 3)}


@pytest.mark.parametrize("n", ["0", "2.5", "NA", "1e101", "1.000"])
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
    assert "1 of 20 rows as failed" in said[-1] and "'rep';" in said[-2] and "'seconds' as" in said[-3]
    assert "curve" not in read_replicates(path, by=[])[0]
