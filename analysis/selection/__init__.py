"""The result of `simulations.select`, in words and as a page."""

from os import PathLike
from pathlib import Path

from analysis.selection.findings import Findings


class Selection(Findings):
    def write(self, out: str | PathLike[str]) -> Path:
        """Write a page with the fits over the data and each null distribution. Returns its path.

        `out` is a folder, which also gets the figures and the table as files, or a name that ends in .html.
        """
        from analysis.selection.page import write_selection  # Matplotlib is slow to load

        return write_selection(self, Path(out))
