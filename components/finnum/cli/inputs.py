"""The inputs of one run: listing them, protecting them, and reporting failures."""

import os
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from tqdm import tqdm

from ..errors import InputError
from ..inputs.files import STDIN, get_suffix
from ..inputs.items import Failure
from ..inputs.paths import find_files
from ..inputs.record_formats import RECORD_PARSERS
from ..outputs.atomic import check_writable
from ..outputs.escaping import remove_control_characters
from ..outputs.rows import Result


class Inputs:
    """A bad file or record is reported and skipped; `raise_for_failures` then fails the run."""

    def __init__(self, paths: list[Path]) -> None:
        if not paths and sys.stdin.isatty():
            raise InputError("No input was given. Name a file or a directory, or pipe text in.")
        self.failure_count = self._failed_file_count = 0
        self._existing_output: Path | None = None
        self.files = find_files([str(path) for path in paths] or [STDIN], _report_skip)
        self._paths = [file for file in self.files if isinstance(file, str)]

    def check_output(self, output_path: Path, suffixes: Collection[str]) -> None:
        if output_path.suffix.lower() not in suffixes:
            raise InputError(f"--out={output_path} must end in one of {', '.join(suffixes)}.")
        if os.path.isdir(output_path):
            raise InputError(f"--out={output_path} is a directory.")
        check_writable(output_path)
        self._existing_output = output_path if os.path.exists(output_path) else None
        for path in self._paths if self._existing_output else []:
            with suppress(OSError):  # Reading the file reports the cause.
                if os.path.samestat(output_path.stat(), os.stat(0 if path == STDIN else path)):
                    raise InputError(f"--out={output_path} is also an input path.")

    def filter_results(self, outcomes: Iterable[Result | Failure]) -> Iterator[Result]:
        """Show a progress bar, report the failures and yield the results."""
        has_records = any(get_suffix(path) in RECORD_PARSERS for path in self._paths)
        total, result_count, row_count = None if has_records else len(self.files), 0, 0
        for outcome in tqdm(
            outcomes, total=total, unit=" texts", delay=2, disable=None, leave=False
        ):
            if isinstance(outcome, Failure):
                self.failure_count += 1
                self._failed_file_count += outcome.is_whole_file
                _print_message(f"Error: {outcome.source}: {outcome.error}")
            else:
                result_count += 1
                row_count += len(outcome.rows)
                yield outcome
        # Raising here aborts the write, which keeps an earlier output.
        if not result_count:
            raise InputError("No input could be read.")
        has_failed = self._failed_file_count == len(self.files) or not row_count
        if self._existing_output and self.failure_count and has_failed:
            raise InputError(
                f"--out={self._existing_output} was not replaced, because the inputs failed. "
                "To write what could be read, delete it or name another file."
            )

    def raise_for_failures(self) -> None:
        if self.failure_count:
            raise InputError(
                f"{self.failure_count:,} of the inputs failed. The rows are from the others."
            )


def _report_skip(path: str, reason: str) -> None:
    _print_message(f"Skipped {path}: {reason}")


def _print_message(message: str) -> None:
    tqdm.write(remove_control_characters(message), file=sys.stderr)
