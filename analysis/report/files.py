"""Writing a report into a folder that may hold other things.

A list of the files written is kept beside them. Only files on that list are ever replaced or removed.
"""

import gc
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from re import fullmatch
from tempfile import TemporaryDirectory
from typing import Any

import matplotlib

from analysis.report.appendices import APPENDICES
from analysis.report.document import MAIN_FILES, Document, Figure, Table
from analysis.report.latex import table_to_latex
from analysis.report.markdown import to_markdown
from analysis.report.page import to_html
from analysis.tables.text import check_writable, to_csv

PAGE, MARKDOWN, MANIFEST = MAIN_FILES["html"], MAIN_FILES["md"], ".report-files"
_REPORT_FILE = (
    r"index\.html|report\.md|verdicts\.json|appendix-[a-z]+\.(html|md)|(figures|tables)/[a-z0-9-]+\.[a-z]+"
)
_SAVING: dict[Any, Any] = {
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "savefig.bbox": "standard",
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
}


def _images(block: Figure) -> tuple[bytes, bytes]:
    png, pdf = BytesIO(), BytesIO()
    with matplotlib.rc_context(_SAVING):
        block.figure.set_dpi(200)
        if layout := block.figure.get_layout_engine():  # once: `savefig` would add a dry run for each file
            layout.execute(block.figure)
            block.figure.set_layout_engine(None)
        block.figure.savefig(png, format="png", dpi=200)
        # Without a date, the same run gives the same bytes.
        block.figure.savefig(pdf, format="pdf", dpi=200, metadata={"CreationDate": None})
    return png.getvalue(), pdf.getvalue()


@contextmanager
def _without_collector() -> Iterator[None]:
    """Embedding a font makes so many objects that the collector would scan the whole heap again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.collect(0)
        if was_on:
            gc.enable()


def _render(document: Document) -> dict[str, bytes]:
    files = {f"tables/{table.name}.csv": to_csv(table.data) for table in document.all(Table)}
    files |= {f"tables/{table.name}.tex": table_to_latex(table).encode() for table in document.all(Table)}
    images = {}
    for block in document.all(Figure):
        with _without_collector():
            images[block.name], files[f"figures/{block.name}.pdf"] = _images(block)
        files[f"figures/{block.name}.png"] = images[block.name]
    for page in document.pages:
        files[page.file("md")] = to_markdown(document, page).encode()
        files[page.file("html")] = to_html(document, images, page).encode()
    return files


def written_before(folder: Path) -> set[str]:
    manifest = folder / MANIFEST
    names = manifest.read_text(encoding="utf-8").splitlines() if manifest.exists() else []
    return {name for name in names if fullmatch(_REPORT_FILE, name)}


def check_folder(folder: str | os.PathLike[str], names: Iterable[str] = (PAGE, MARKDOWN)) -> None:
    """Refuse a folder that cannot be written, or where a report would replace a file that none wrote."""
    folder = Path(folder)
    check_writable(folder)
    foreign = [name for name in sorted(set(names) - written_before(folder)) if (folder / name).exists()]
    foreign += [name for name in ("figures", "tables") if (folder / name).is_file()]
    if foreign:
        raise FileExistsError(
            f"{folder} already holds {', '.join(foreign)}, which no earlier report wrote. "
            "Nothing was overwritten: move what is in the way, or choose another folder."
        )


def possible_clashes(folder: Path) -> list[str]:
    """The files that `verify`'s report might want to replace. Its names are known only once it is built."""
    pages = [appendix.file(suffix) for appendix in APPENDICES for suffix in MAIN_FILES]
    if written_before(folder):
        return pages
    patterns = ("figures/*.png", "figures/*.pdf", "tables/*.csv", "tables/*.tex")
    names = (path.relative_to(folder).as_posix() for pattern in patterns for path in folder.glob(pattern))
    return pages + [name for name in names if fullmatch(_REPORT_FILE, name.lower())]


def write_report(document: Document, folder: str | os.PathLike[str]) -> Path:
    """Write each page as HTML and Markdown, and figures/ and tables/; return the path of index.html."""
    check_folder(folder)
    write_files(_render(document), Path(folder))
    return Path(folder, PAGE)


def write_files(files: Mapping[str, bytes], folder: Path) -> None:
    """Put these files in place of those that an earlier report wrote."""
    check_folder(folder, files)
    earlier = written_before(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".report-") as scratch:

        def put(name: str, content: bytes) -> None:
            staged = Path(scratch, "staged")
            staged.write_bytes(content)
            (folder / name).parent.mkdir(exist_ok=True)
            staged.replace(folder / name)

        def record(names: Iterable[str]) -> None:
            put(MANIFEST, "".join(f"{name}\n" for name in sorted(names)).encode())

        record(earlier | set(files))  # first, so that an interrupted report can be written again
        for name, content in files.items():
            put(name, content)
        for name in earlier - set(files):
            (folder / name).unlink(missing_ok=True)
        record(files)
