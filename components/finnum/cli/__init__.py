"""The `finnum` command. Commands import spaCy late, so that `--help` answers at once."""

import sys

import typer

from ..errors import InputError
from ..outputs.escaping import remove_control_characters
from . import attach, corpus, experiments, extract, training

app = typer.Typer(
    help="Read the numbers in financial text.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    extract.extract,
    attach.attach,
    corpus.check,
    corpus.convert,
    training.evaluate,
    training.calibrate,
    training.ensemble,
    training.export,
    training.package,
    training.teach,
    experiments.submit,
    experiments.experiment,
    experiments.report,
    experiments.compare,
):
    app.command()(command)


def main() -> None:
    try:
        app(prog_name="finnum")
    except InputError as error:
        sys.exit(remove_control_characters(f"Error: {error}"))
