"""Expanding the paths that a user names into a list of files."""

import os
from collections.abc import Callable, Iterable, Iterator

from ..errors import InputError
from .files import STDIN, SUFFIXES
from .items import Failure
from .own_outputs import is_own_output

type OnSkip = Callable[[str, str], None]  # Takes the path and the reason.


def find_files(paths: Iterable[str], on_skip: OnSkip) -> list[str | Failure]:
    """List each file once. Paths are strings, because Path objects take ten times the memory."""
    return list(dict.fromkeys(file for path in paths for file in _expand_path(path, on_skip)))


def _expand_path(path: str, on_skip: OnSkip) -> list[str | Failure]:
    if path != STDIN and not os.path.exists(path):
        raise InputError(f"{path}: No such file or directory.")
    if not os.path.isdir(path):
        return [path]
    if files := list(_walk_directory(path, on_skip)):
        return files
    raise InputError(f"{path}: The directory has no file with a suffix in {', '.join(SUFFIXES)}.")


def _walk_directory(directory: str, on_skip: OnSkip) -> Iterator[str | Failure]:
    """Yield files in name order, except hidden files and Word's lock files."""
    try:
        names = sorted(name for name in os.listdir(directory) if not name.startswith((".", "~$")))
    except OSError as error:
        message = f"The directory cannot be read: {error.strerror}."
        yield Failure(directory, InputError(message), is_whole_file=True)
        return
    for path in (os.path.normpath(os.path.join(directory, name)) for name in names):
        if os.path.isdir(path) and not os.path.islink(path):
            yield from _walk_directory(path, on_skip)
        elif reason := _find_skip_reason(path):
            on_skip(path, reason)
        else:
            yield path


def _find_skip_reason(path: str) -> str | None:
    if os.path.isdir(path):
        return "symbolic link to a directory"
    # A file without a suffix, such as LICENSE, is read as text only if the user names it.
    if not path.lower().removesuffix(".gz").endswith(SUFFIXES):
        return "unknown file type"
    if os.path.exists(path) and not os.path.isfile(path):
        return "not a regular file"
    return "an output of finnum" if is_own_output(path) else None
