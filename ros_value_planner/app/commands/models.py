"""The options of the commands that use a model, and the download of models."""

import signal
from typing import Annotated

import typer

from ros_value_planner.app.commands.output import Output
from ros_value_planner.app.settings import ModelSettings, ReasonerSettings
from ros_value_planner.errors import InputError
from ros_value_planner.language.loading import is_no_model, is_url
from ros_value_planner.reasoner.requests.reading.readers import ENGLISH, MULTILINGUAL

DEFAULT_MODEL_TIMEOUT = ModelSettings().model_timeout

ModelOption = Annotated[
    str, typer.Option(metavar="NAME|DIR|URL|none", help="Use this language model.")
]
KindEncoderOption = Annotated[
    str,
    typer.Option(
        metavar="NAME|DIR|auto|none", help="Use this sentence encoder for unfamiliar things."
    ),
]
ModelTimeoutOption = Annotated[
    float, typer.Option(metavar="S", help="Wait this many seconds for each answer from the model.")
]
AnswersOption = Annotated[
    str,
    typer.Option(metavar="FILE|auto|none", help="Keep the model's answers in this file."),
]
ExamplesOption = Annotated[
    str,
    typer.Option(
        metavar="FILE",
        show_default=False,
        help="Read examples of where objects are kept from this file.",
    ),
]


def download(*models: str | None) -> None:
    """Download each local model that is missing, and check the address of each server.

    A command does this before it starts the nodes, because only it has a terminal to show progress.
    """
    # Python's Ctrl-C handler would wait for the download's threads. Nothing needs cleaning up yet.
    previous = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        for name in models:
            if name and is_url(name):
                from ros_value_planner.language.http_model import server_address

                server_address(name)
            elif name is not None and not is_no_model(name):
                from ros_value_planner.language.hub import model_folder

                model_folder(name)
    finally:
        signal.signal(signal.SIGINT, previous)


def prepare(settings: ModelSettings) -> None:
    """Download the language model and its encoder, and convert the model if it needs that."""
    download(settings.model, settings.kind_encoder_name())
    if not (is_no_model(settings.model) or is_url(settings.model)):
        from ros_value_planner.language.converted_files import convert_in_subprocess

        convert_in_subprocess(settings.model, settings.model_precision)


def prepare_reader(settings: ReasonerSettings, output: Output) -> None:
    """Download the trained reader's encoders. If that fails, the rules can still read."""
    if settings.reader_weights():
        try:
            download(MULTILINGUAL.encoder, ENGLISH.encoder)
        except InputError as error:
            output.note(f"fallback: only the rules will read requests: {error}")
