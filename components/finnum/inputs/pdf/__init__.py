"""The text layer of PDF files."""

from .parser import parse_pdf

__all__ = ["parse_pdf"]
