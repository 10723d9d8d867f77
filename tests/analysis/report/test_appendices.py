import re

import pandas as pd
import pytest
from matplotlib.figure import Figure as Canvas

from analysis.report import Document, Figure, Paragraph, Section, Table, write_report
from analysis.report.appendices import CLAIMS, GROWTH
from analysis.report.document import Appendix
from analysis.report.files import check_folder, possible_clashes
from analysis.report.markdown import anchor
from simulations.verifying.export import export

CLAIM = "Theorem 3: sup Lₙ diverges"


def table(name, **options):
    return Table(name, "Caption", pd.DataFrame({"Claim": [CLAIM, "No such section"]}), **options)


def paper():
    main = [Paragraph("Wilks.", see="Words"), Paragraph("[a](b)", see="Absent"), table("main", links=True)]
    sections = [
        Section("Main", [*main, Figure("shown", "Caption", Canvas((1, 1)))]),
        Section("Earlier", [table("earlier")], CLAIMS),
        Section(CLAIM, [table("evidence"), Figure("hidden", "Caption", Canvas((1, 1)))], CLAIMS),
        Section("Words", [Paragraph("Davies' bound, for δ.")], GROWTH),
    ]
    return Document("Title", "Subtitle", sections, glossary=True)


def dead_links(page):
    text = page.read_text(encoding="utf-8")
    links = re.findall(r'href="(?!data:)([^"]*)"' if page.suffix == ".html" else r"(?<!\\)\]\((.*?)\)", text)
    assert links
    for name, _, place in (link.partition("#") for link in links):
        target = page.parent / (name or page.name)
        if not target.exists():
            yield name
        elif place:
            there = target.read_text(encoding="utf-8")
            if place not in [*re.findall(r'id="(.*?)"', there), *map(anchor, re.findall("## (.*)", there))]:
                yield place


def test_appendices_are_pages_with_their_own_numbers_notation_and_references(tmp_path):
    write_report(paper(), tmp_path)
    for main, suffix in (("index.html", "html"), ("report.md", "md")):
        pages = [tmp_path / name for name in (main, CLAIMS.file(suffix), GROWTH.file(suffix))]
        assert not [link for page in pages for link in dead_links(page)]
        first, claims, growth = (page.read_text(encoding="utf-8") for page in pages)
        assert f"{pages[1].name}#theorem-3" in first and f"{pages[2].name}#words" in first
        assert main in claims and main in growth
        assert "Table A2." in claims and "Figure A1." in claims and "Table 2" not in first
        assert "Wilks, S. S." in first and "Davies, R. B." in growth and "Davies" not in first + claims
        assert "δ and c are" in growth and "δ and c" not in claims and "Notation" not in first


@pytest.mark.parametrize("name", ["appendix-claims.html", "appendix-growth.md"])
def test_a_users_appendix_beside_an_older_report_is_never_replaced(tmp_path, name):
    write_report(Document("Old", "", []), tmp_path)
    (tmp_path / name).write_text("mine")
    with pytest.raises(FileExistsError, match=name):
        check_folder(tmp_path, possible_clashes(tmp_path))
    with pytest.raises(FileExistsError, match=name):
        write_report(paper(), tmp_path)
    assert (tmp_path / name).read_text() == "mine" and "# Old" in (tmp_path / "report.md").read_text()


def test_a_later_report_removes_the_appendices_that_it_lacks(tmp_path):
    write_report(Document("Old", "", [Section("Words", [], CLAIMS)]), tmp_path)
    (tmp_path / "appendix-mine.md").write_text("mine")
    write_report(Document("New", "", []), tmp_path)
    assert [path.name for path in tmp_path.glob("appendix-*")] == ["appendix-mine.md"]


def test_an_appendix_needs_a_plain_name():
    with pytest.raises(ValueError, match="a/b"):
        Document("", "", [Section("", [], Appendix("a/b", ""))])


def test_the_export_keeps_the_main_line_and_has_no_dead_link(tmp_path):
    run, out = tmp_path / "run", tmp_path / "out"
    write_report(paper(), run)
    with pytest.raises(ValueError, match="no finished report of verify"):
        export(run, out)
    (run / "verify.json").write_text('{"preset": "full", "seed": "7"}')
    (run / "verdicts.json").write_text("[]")
    (run / "tables/mine.csv").write_text("mine")
    with pytest.raises(ValueError, match="holds the report itself"):
        export(run, run)
    export(run, out)
    page = export(run, out)
    assert {path.relative_to(out).as_posix() for path in out.rglob("*.*")} == {
        *(".report-files", "report.md", "verdicts.json", "figures/shown.png"),
        *(f"tables/{name}.csv" for name in ("main", "earlier", "evidence")),
    }
    text = page.read_text(encoding="utf-8")
    assert not list(dead_links(page)) and "--preset full --seed 7" in text
    assert f"[{CLAIM}](tables/evidence.csv)" in text and "See Appendix B." in text
    (out / ".report-files").unlink()
    with pytest.raises(FileExistsError, match="no earlier report wrote"):
        export(run, out)
