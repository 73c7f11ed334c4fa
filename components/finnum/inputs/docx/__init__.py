"""Word files."""

from .parser import parse_docx

__all__ = ["parse_docx"]
