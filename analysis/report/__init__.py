"""Reports: a document model, its writers, and the sections that serve any run."""

from analysis.report.document import Document, Figure, Paragraph, Section, Table
from analysis.report.files import write_report
from analysis.report.latex import to_latex
from analysis.report.latex_text import Latex

__all__ = ["Document", "Figure", "Latex", "Paragraph", "Section", "Table", "to_latex", "write_report"]
