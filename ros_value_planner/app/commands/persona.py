"""The command `persona`, which turns a description in words into a persona file."""

from typing import Annotated

import typer
import yaml

from ros_value_planner.app.commands import models
from ros_value_planner.app.commands.options import ConfigOption
from ros_value_planner.app.commands.output import JsonOption, command_output
from ros_value_planner.app.settings import AUTO, DEFAULT_MODEL, ReasonerSettings
from ros_value_planner.app.wiring.reasoners import load_persona_with_weights
from ros_value_planner.files import FORMAT_VERSION
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.world.values.persona import load_persona
from ros_value_planner.world.values.values_file import load_values


def persona(
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="TEXT|NAME|FILE", help="Say what matters to you, or name a persona."
        ),
    ],
    model: models.ModelOption = DEFAULT_MODEL,
    kind_encoder: models.KindEncoderOption = AUTO,
    model_timeout: models.ModelTimeoutOption = models.DEFAULT_MODEL_TIMEOUT,
    config: ConfigOption = "",
    as_json: JsonOption = False,
) -> None:
    """Turn a few sentences into weights, and print a persona file to check and keep."""
    with command_output(as_json) as output:
        options = {
            "persona": " ".join(words),
            "model": model,
            "kind_encoder": kind_encoder,
            "model_timeout": str(model_timeout),
            "config": config,
        }
        settings = ReasonerSettings.among(options, "option")
        knowledge = settings.knowledge()
        values = load_values(knowledge)
        loaded = load_persona(settings.persona, values.dimensions)
        if not loaded.weights:
            output.note("note: this gives only weights; `value-planner values` also writes rules")
            models.prepare(settings)
            language_model = settings.load_model()
            loaded = load_persona_with_weights(settings, values, language_model, Prompts(knowledge))
        ranked = sorted(loaded.weights.items(), key=lambda entry: -entry[1])
        output.result = {
            "version": FORMAT_VERSION,
            "description": loaded.description,
            "weights": {name: round(weight, 3) for name, weight in ranked},
            "min_rate": loaded.min_rate,
        }
        if not as_json:
            print(yaml.safe_dump(output.result, sort_keys=False, width=100), end="")
