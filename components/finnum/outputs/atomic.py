"""Atomic file writes."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import InputError

# Interrupted runs leave directories with this suffix, and later releases must find them.
TEMPORARY_SUFFIX = ".scratch"


@contextmanager
def write_atomically(path: Path, temporary_parent: Path | None = None) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` only if the block succeeds."""
    target = path.resolve()
    check_writable(path)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(
            TEMPORARY_SUFFIX, ".", temporary_parent or target.parent
        ) as directory:
            temporary_path = Path(directory, target.name)
            yield temporary_path
            with temporary_path.open("ab") as file:
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, temporary_path)
            os.replace(temporary_path, target)
    except OSError as error:
        raise make_write_error(path, error) from None


def check_writable(path: Path) -> None:
    """A rename ignores the target's permissions, and `os.access` ignores them for root."""
    if os.path.exists(path) and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise InputError(f"{path}: The file is read-only.")


def write_json(path: Path, content: object, indent: int | None = 2) -> None:
    with write_atomically(path) as temporary_path:
        temporary_path.write_text(json.dumps(content, indent=indent))


def make_write_error(path: Path, error: OSError) -> InputError:
    return InputError(f"{path}: The file cannot be written: {error.strerror or error}.")
