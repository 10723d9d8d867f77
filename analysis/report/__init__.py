"""Reports: a document model, its writers, and the sections that fill it."""

from analysis.report.document import Document, Figure, Paragraph, Section, Table
from analysis.report.files import check_folder, write_report
from analysis.report.latex import to_latex
from analysis.report.run import Run
from analysis.report.sections import build_report

__all__ = [
    "Document",
    "Figure",
    "Paragraph",
    "Run",
    "Section",
    "Table",
    "build_report",
    "check_folder",
    "to_latex",
    "write_report",
]
