"""`python -m finnum.cli.workflow MODULE ARGUMENT...` runs a module for a project.yml command.

It undoes two changes that weasel makes to the arguments. On Windows, weasel keeps the quotes
around them. On every platform, it reads the backslash of `data\\new` as a JSON escape.
"""

import runpy
import sys

_RESTORE_BACKSLASHES = str.maketrans(
    {"\b": r"\b", "\f": r"\f", "\n": r"\n", "\r": r"\r", "\t": r"\t"}
)


def restore_argument(argument: str) -> str:
    if argument.startswith('"') and argument.endswith('"'):
        argument = argument[1:-1]
    return argument.translate(_RESTORE_BACKSLASHES)


if __name__ == "__main__":
    sys.argv = list(map(restore_argument, sys.argv[1:]))
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
