"""Parsers from files to `Document`s."""
