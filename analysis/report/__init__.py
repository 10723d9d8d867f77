"""Reports: a document model, its writers, and the sections that fill it."""

from analysis.report.document import Document, Figure, Paragraph, Section, Table
from analysis.report.files import check_folder, write_report

__all__ = ["Document", "Figure", "Paragraph", "Section", "Table", "check_folder", "write_report"]
