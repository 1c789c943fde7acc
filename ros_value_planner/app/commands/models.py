"""What the commands that use a model share."""

import signal
from typing import Annotated

import typer

from ros_value_planner.app.settings import ModelSettings
from ros_value_planner.language.loading import is_absent, is_served

DEFAULT_MODEL_TIMEOUT = ModelSettings().model_timeout

ModelOption = Annotated[str, typer.Option(metavar="NAME|DIR|URL|none", help="The language model.")]
KindEncoderOption = Annotated[
    str, typer.Option(metavar="NAME|DIR|auto|none", help="The sentence encoder beside the model.")
]
ModelTimeoutOption = Annotated[
    float, typer.Option(metavar="S", help="Seconds to wait for each of the model's answers.")
]
ExamplesOption = Annotated[
    str,
    typer.Option(metavar="FILE", show_default=False, help="A map from objects to their places."),
]


def download(*models: str | None) -> None:
    """Here, the progress bar has a terminal."""
    # Python's own Ctrl-C would wait for the download's threads. Nothing needs cleaning up yet.
    previous = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        for name in models:
            if name and is_served(name):
                from ros_value_planner.language.http_model import server_address

                server_address(name)
            elif name is not None and not is_absent(name):
                from ros_value_planner.language.hub import model_folder

                model_folder(name)
    finally:
        signal.signal(signal.SIGINT, previous)
