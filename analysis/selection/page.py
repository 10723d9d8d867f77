"""The page of `asymptotics select`: the answer, the table, the fits and the null distributions."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from analysis.report.document import Block, Document, Figure, Paragraph, Section, Table
from analysis.report.files import check_folder, write_report
from analysis.selection import mixture_fits, network_fits, step_fits
from analysis.selection.findings import Findings
from analysis.selection.nulls import plot_nulls
from analysis.tables.text import check_writable
from asymptotics.selection.kinds import KINDS

_FITS = {"mixture": mixture_fits, "network": network_fits, "steps": step_fits}
_QUESTION = "do the data need?"


def _answer(selection: Findings) -> Section:
    caption = (
        "The best fit found at each size. The statistic is 2 log LR of the next size against this one, and p "
        "is its bootstrap test, ± the standard error from the finite number of draws. Testing ends at the "
        "first size that is not rejected. χ² p is what Wilks's theorem would give, which does not hold here."
    )
    remarks = [Paragraph(text, note=True) for text in (*selection.notes, *selection.remarks)]
    table = Table("sizes", caption, selection.table, selection.shown.replace("^-", "−", regex=True))
    return Section("Answer", [Paragraph(selection.comparison, selection.answer), table, *remarks])


def _fits(selection: Findings) -> Section:
    fits = _FITS[selection.kind]
    caption = f"{fits.caption(*selection.x.shape)} Any row far outside the frame is a cross on its edge."
    return Section("Fits", [Figure("fits", caption, fits.plot(selection))])


def _nulls(selection: Findings) -> Section:
    text = (
        f"What does one more {KINDS[selection.kind].unit} gain by chance, when the smaller size is true? "
        f"{KINDS[selection.kind].draws} If b of B draws reach the observed value, p = (1 + b) / (1 + B). "
        "Drawing stops early once the test can no longer reject."
    )
    caption = (
        "Each test's draws, beside the χ² density with a degree of freedom for each added parameter. Where "
        "the draws lie to the right of χ², a χ² test rejects too often. The last bar holds any larger draws."
    )
    blocks: list[Block] = [Paragraph(text), Figure("nulls", caption, plot_nulls(selection))]
    return Section("Null distributions", blocks)


def selection_report(selection: Findings) -> Document:
    sections = [section(selection) for section in (_answer, _fits, _nulls)]
    return Document(f"How many {KINDS[selection.kind].unit}s {_QUESTION}", selection.subject, sections)


def _is_page(out: Path) -> bool:
    return out.suffix.lower() in (".html", ".htm") and not out.is_dir()


def check_out(out: Path) -> None:
    """Refuse, before any work, a place where the page cannot go or would replace another's file."""
    folder = out.parent if _is_page(out) else out
    if blocking := [path for path in (folder, *folder.parents) if path.exists() and not path.is_dir()]:
        raise FileExistsError(f"{blocking[0]} is a file. Name a folder, or a page that ends in .html.")
    check_writable(folder)
    if not _is_page(out):
        check_folder(out)
    elif out.exists() and f"{_QUESTION}</title>".encode() not in out.read_bytes():
        raise FileExistsError(f"{out} is not an earlier page of this kind. Move it, or choose another name.")


def write_selection(selection: Findings, out: Path) -> Path:
    check_out(out)
    document = selection_report(selection)
    if not _is_page(out):
        return write_report(document, out)
    with TemporaryDirectory() as scratch:
        page = write_report(document, scratch).read_text(encoding="utf-8")
    out.parent.mkdir(parents=True, exist_ok=True)
    # A page on its own has no files beside it to link to.
    out.write_text(re.sub(r'<a href="(figures|tables)/[^<]*</a>', "", page), encoding="utf-8")
    return out
