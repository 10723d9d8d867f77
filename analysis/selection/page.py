"""The page of `asymptotics select`: the answer, the estimates, the fits and the null distributions."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from analysis.report.document import Block, Document, Figure, Paragraph, Section, Table
from analysis.report.files import PAGE, check_folder, write_report
from analysis.selection import mixture_fits, network_fits, nulls, step_fits
from analysis.selection.estimates import NO_ERROR
from analysis.selection.findings import Findings
from analysis.tables.text import check_writable
from asymptotics.selection.kinds import KINDS, MIXTURE
from asymptotics.selection.mixtures.estimates import RESAMPLES

FITS = {"mixture": mixture_fits, "network": network_fits, "steps": step_fits}
_QUESTION = "do the data need?"
_MOST_CANDIDATES = 8
_RESULTS = ("sweep.json", "verify.json")


def _with_minus_signs(shown: pd.DataFrame) -> pd.DataFrame:
    """The first column may hold a user's names, which stay as they are."""
    return shown.replace(dict.fromkeys(shown.columns[1:], "^-"), "−", regex=True)


def _sizes(selection: Findings) -> Table:
    caption = "The best fit found at each size. The statistic is 2 log LR of the next size against this one."
    if selection.tests:
        ranked = "it" if selection.ranks_ratio else "the evidence (see Null distributions)"
        caption += (
            f" p is the bootstrap test of {ranked}, ± the standard error from the finite number of draws. "
            "Testing ends at the first size that is not rejected."
        )
    caption += " χ² p is what Wilks's theorem would give, which does not hold here."
    if "icl" in selection.table:
        caption += (
            " Lower AIC, BIC and ICL are better. ICL = BIC + 2 E, so it also charges for overlap: E is the "
            "classification entropy, −Σ z log z over each row's probability z of each component. The column "
            "“entropy” is 1 − E / (n log K) for K components: 1 if every row's class is certain, and 0 if "
            "all are equally likely."
        )
    return Table("sizes", caption, selection.table, _with_minus_signs(selection.shown))


def _answer(selection: Findings) -> list[Section]:
    remarks = [Paragraph(text, note=True) for text in (*selection.notes, *selection.remarks)]
    choice = [Paragraph(selection.choice)] if selection.choice else []
    answer = Paragraph(selection.comparison, selection.answer)
    return [Section("Answer", [answer, *choice, _sizes(selection), *remarks])]


def _family(selection: Findings) -> list[Section]:
    if len(selection.candidates) < 2:
        return []
    data = pd.DataFrame(selection.candidates).rename(columns={"description": "family"})
    best = data[:_MOST_CANDIDATES]
    shown = best[["family", "size"]].assign(BIC=best["bic"].map("{:.1f}".format))
    shown["above the chosen"] = (best["bic"] - best["bic"][0]).map("{:z.1f}".format)
    which = "The" if len(best) == len(data) else f"The best {len(best)} of the {len(data)}"
    caption = (
        f"{which} families that were tried, the chosen one first. Each is at the size that its BIC prefers, "
        "which need not be the size that the tests select. A density is compared with a probability after "
        "multiplying it by the step that the column is rounded to."
    )
    return [Section("Family", [Table("candidates", caption, data, _with_minus_signs(shown))])]


def _estimates(selection: Findings) -> list[Section]:
    if not selection.parameters:
        return []
    caption = (
        f"The estimates with {KINDS[selection.kind].count(selection.selected)}, ± their standard errors. "
        "The size is taken as given."
    )
    if selection.kind == MIXTURE.name:
        caption += (
            f" So is the family. The errors come from {RESAMPLES} resamples of the weighted likelihood "
            f"bootstrap, so are themselves within about {(2 * RESAMPLES) ** -0.5:.0%}."
        )
    if selection.estimates["value"].isna().any():
        caption += " A dash marks a value that the data do not determine."
    caption += f" {NO_ERROR}" * selection.lacks_errors
    shown = _with_minus_signs(selection.shown_estimates)
    return [Section("Estimates", [Table("estimates", caption, selection.estimates, shown)])]


def _fits(selection: Findings) -> list[Section]:
    fits = FITS[selection.kind]
    if fits is mixture_fits:
        return mixture_fits.sections(selection)
    caption = f"{fits.caption(*selection.x.shape)} Any row far outside the frame is a cross on its edge."
    return [Section("Fits", [Figure("fits", caption, fits.plot(selection))])]


def _nulls(selection: Findings) -> list[Section]:
    if not selection.tests:
        return []
    text = (
        f"What does one more {KINDS[selection.kind].unit} gain by chance, when the smaller size is true? "
        f"{KINDS[selection.kind].draws} If b of B draws reach the observed value, p = (1 + b) / (1 + B). "
        "Drawing may stop early, for or against the smaller size, once further draws are unlikely to change "
        "the decision. The rule for stopping keeps the test's level."
    )
    blocks: list[Block] = [
        Paragraph(text),
        Figure("nulls", nulls.caption(selection), nulls.plot_nulls(selection)),
    ]
    return [Section("Null distributions", blocks)]


def selection_report(selection: Findings) -> Document:
    sections = [one for part in (_answer, _family, _estimates, _fits, _nulls) for one in part(selection)]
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
        if any((out / name).exists() for name in _RESULTS):
            raise FileExistsError(f"{out} holds a sweep, whose report goes there. Choose another folder.")
    page = out if _is_page(out) else out / PAGE
    if page.exists() and f"{_QUESTION}</title>".encode() not in page.read_bytes():
        raise FileExistsError(f"{page} is not an earlier page of this kind. Move it, or choose another name.")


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
