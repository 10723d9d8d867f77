import csv
from html.parser import HTMLParser

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from matplotlib.figure import Figure as Canvas

from analysis.report import Document, Figure, Paragraph, Section, Table, write_report
from analysis.report.markdown import to_markdown
from analysis.report.page import to_html

MARKUP = "<b>x</b> | *y* [a](b) `c` $d$ &amp; _e_ \\"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text, self.sources = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.sources += [value for name, value in attrs if name == "src"]

    def handle_data(self, data):
        self.text += [data.strip()] if data.strip() else []


def rendered(document):
    return Page(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(to_markdown(document)))


def document(*blocks):
    return Document("Title", "Subtitle", [Section("Section", blocks)])


def table(name="numbers", **columns):
    return Table(name, "Caption", pd.DataFrame(columns or {"n": [1000], "mean": [-1 / 3]}))


def figure():
    canvas = Canvas(figsize=(1, 1))
    canvas.add_subplot().plot([0, 1])
    return Figure("line", "A line.", canvas)


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}


def test_every_format_is_written_and_the_page_needs_no_other_file(tmp_path):
    page = write_report(document(table(), figure()), tmp_path / "new")
    files = contents(tmp_path / "new")
    assert files["figures/line.png"].startswith(b"\x89PNG")
    assert files["figures/line.pdf"].startswith(b"%PDF")
    assert b"/Type3" not in files["figures/line.pdf"]
    assert b"![Figure 1](figures/line.png)" in files["report.md"]
    assert pd.read_csv(page.parent / "tables/numbers.csv")["mean"].item() == pytest.approx(-1 / 3, abs=1e-15)
    parsed = Page(page.read_text(encoding="utf-8"))
    assert [source[:22] for source in parsed.sources] == ["data:image/png;base64,"]
    assert {"1,000", "−0.3333"} <= set(parsed.text)


def test_the_same_document_gives_the_same_bytes(tmp_path):
    for name in "ab":
        write_report(document(table(), figure()), tmp_path / name)
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_text_stays_text_in_the_page_and_in_markdown():
    marked = Document(MARKUP, MARKUP, [Section(MARKUP, [Paragraph(MARKUP), table(label=[MARKUP])])])
    assert rendered(marked).text.count(MARKUP) == 5
    assert Page(to_html(marked, {})).text.count(MARKUP) == 7  # the tab's title and the contents too


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("a1 \n#*_-+=>[]()<>&;|`~\\.!", min_size=1).filter(str.strip))
def test_markdown_renders_any_text_as_itself(text):
    page = rendered(document(Paragraph(text), table(label=[text])))
    assert page.text[3] == page.text[-1] == " ".join(text.split())


def test_a_spreadsheet_runs_nothing_in_a_csv(tmp_path):
    write_report(document(table(**{"=name": ["=1+1", "@x"], "value": [-1.5, 2]})), tmp_path)
    rows = list(csv.reader((tmp_path / "tables/numbers.csv").read_text().splitlines()))
    assert rows == [["'=name", "value"], ["'=1+1", "-1.5"], ["'@x", "2.0"]]


def test_what_is_folded_stays_text_and_stays_whole():
    short = Table("short", "Caption", pd.DataFrame({"label": [MARKUP]}), supplement=True)
    folded = document(Paragraph(MARKUP, MARKUP, folded=True), short)
    for page in (rendered(folded), Page(to_html(folded, {}))):
        assert page.tags.count("details") == 2 and page.text.count(MARKUP) == 3


def test_a_long_table_is_folded_but_kept_whole(tmp_path):
    page = write_report(document(table(n=range(100))), tmp_path)
    assert "details" in Page(page.read_text(encoding="utf-8")).tags
    assert "100 rows" in (tmp_path / "report.md").read_text(encoding="utf-8")
    assert len(pd.read_csv(tmp_path / "tables/numbers.csv")) == 100


@pytest.mark.parametrize("name", ["index.html", "report.md", "tables/numbers.csv", "figures"])
def test_a_file_of_the_user_is_never_replaced(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(FileExistsError, match=name):
        write_report(document(table()), tmp_path)
    assert sorted(tmp_path.rglob("*")) == before
    assert (tmp_path / name).read_text() == "mine"


def test_a_second_report_replaces_the_first_and_nothing_else(tmp_path):
    write_report(document(table("old")), tmp_path)
    (tmp_path / "tables/mine.csv").write_text("mine")
    write_report(document(table("new")), tmp_path)
    assert sorted(path.name for path in (tmp_path / "tables").iterdir()) == ["mine.csv", "new.csv", "new.tex"]


@pytest.mark.parametrize("names", [["same", "same"], ["a/b"]])
def test_names_must_be_distinct_file_names(names):
    with pytest.raises(ValueError, match=names[0]):
        document(*map(table, names))
