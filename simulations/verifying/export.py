"""The part of `verify`'s report that a repository keeps: `python -m simulations.verifying.export DIR OUT`.

That is report.md, its figures as PNG, every table as CSV, and verdicts.json. Nothing is computed again.
"""

import os
import re
import sys
from pathlib import Path

from analysis.report.files import MARKDOWN, write_files, written_before
from analysis.report.markdown import anchor
from simulations.verifying.verification import VERDICTS, read_record

# Brackets in the report's own text are escaped, so these match nothing but links.
_OTHER_FORMATS = re.compile(r" \(\[PDF\]\([^)]*\)\)|, \[LaTeX\]\([^)]*\)")
_APPENDIX_LINK = re.compile(r"(?<!\\)\[((?:\\.|[^\]\\])*)\]\((appendix-[a-z]+\.md)(?:#([^)]*))?\)")
_FIGURE, _TABLE = re.compile(r"\]\((figures/[^)]*\.png)\)"), re.compile(r"\]\((tables/[^)]*\.csv)\)")


def _first_table(page: Path, heading: str | None) -> str | None:
    """The first CSV in a page, or in its section with this anchor."""
    for section in page.read_text(encoding="utf-8").split("\n## ")[1:]:
        if heading in (None, anchor(section.partition("\n")[0])) and (table := _TABLE.search(section)):
            return table[1]
    return None


def export(folder: str | os.PathLike[str], out: str | os.PathLike[str]) -> Path:
    """Returns the path of the new report.md. Like a report, it replaces only what an earlier one wrote."""
    folder, out = Path(folder), Path(out)
    written = written_before(folder)
    if MARKDOWN not in written or not (folder / VERDICTS).exists():
        raise ValueError(f"{folder} holds no finished report of verify")
    if out.resolve() == folder.resolve():
        raise ValueError(f"{out} holds the report itself. Choose another folder.")
    record = read_record(folder)

    def to_table(link: re.Match[str]) -> str:
        table = _first_table(folder / link[2], link[3])
        return f"[{link[1]}]({table})" if table else link[1]

    text = _OTHER_FORMATS.sub("", (folder / MARKDOWN).read_text(encoding="utf-8"))
    text = _APPENDIX_LINK.sub(to_table, text) + (
        f"\n`asymptotics verify --preset {record['preset']} --seed {record['seed']}` writes the appendices. "
        f"This copy keeps their [tables](tables/) and the [rules and evidence]({VERDICTS}), and a link to an "
        "appendix opens its table.\n"
    )
    names = [*_FIGURE.findall(text), *(name for name in written if name.endswith(".csv")), VERDICTS]
    write_files({name: (folder / name).read_bytes() for name in names} | {MARKDOWN: text.encode()}, out)
    return out / MARKDOWN


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(f"usage: python -m {__spec__.name} DIR OUT")
    try:
        print(export(*sys.argv[1:]))
    except (OSError, ValueError) as error:
        sys.exit(str(error))
