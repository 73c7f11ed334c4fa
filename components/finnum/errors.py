"""Errors that the user can fix. Any other exception is a bug, and keeps its traceback."""

from typing import Self


class InputError(ValueError):
    """An invalid file, option or pipeline. The CLI prints the message without a traceback."""

    def with_source(self, source: str) -> Self:
        """Return the same error with `source` in front of its message."""
        return type(self)(f"{source}: {self}")


class FormatError(InputError):
    """The content of a file or record is not valid in its format."""


class LimitError(InputError):
    """An input or output exceeds a limit in `finnum.limits`."""
