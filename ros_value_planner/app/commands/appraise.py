"""The command `appraise`, which fills the file of answers for a whole home."""

from typing import Annotated

import typer
from rich.console import Console

from ros_value_planner.app.commands import models
from ros_value_planner.app.commands.options import ConfigOption
from ros_value_planner.app.commands.output import JsonOption, command_output
from ros_value_planner.app.settings import AUTO, DEFAULT_MODEL, ReasonerSettings
from ros_value_planner.errors import InputError, Place, ValuePlannerError
from ros_value_planner.language.loading import is_no_model
from ros_value_planner.tools.run_log import ModelUse
from ros_value_planner.world.homes.loading import load_home


def appraise(
    home: Annotated[str, typer.Argument(metavar="HOME", help="Ask about the things in this home.")],
    answers: models.AnswersOption = AUTO,
    examples: models.ExamplesOption = "",
    model: models.ModelOption = DEFAULT_MODEL,
    kind_encoder: models.KindEncoderOption = AUTO,
    model_timeout: models.ModelTimeoutOption = models.DEFAULT_MODEL_TIMEOUT,
    config: ConfigOption = "",
    as_json: JsonOption = False,
) -> None:
    """Ask the model about a home's unfamiliar things now, and keep its answers for later runs."""
    with command_output(as_json) as output:
        from ros_value_planner.app.wiring.appraisers import open_answers
        from ros_value_planner.app.wiring.home_appraisal import appraise_home

        options = {
            "answers": answers,
            "examples": examples,
            "model": model,
            "kind_encoder": kind_encoder,
            "model_timeout": str(model_timeout),
            "config": config,
        }
        settings = ReasonerSettings.among(options, "option")
        if is_no_model(model):
            raise InputError(Place("--model"), "this command needs a model")
        loaded = load_home(home, settings.knowledge())
        open_answers(settings)
        models.prepare(settings)
        with Console(stderr=True).status("Loading the model") as spinner:
            found = appraise_home(settings, loaded, spinner.update)

        use = ModelUse(model)
        use.count(found.calls)
        path = settings.answers_file()
        output.result = {
            "answers": str(path or ""),
            "appraisals": {entry.says: entry.source for entry in found.appraisals},
            "unconfirmed": found.unconfirmed,
            "fallbacks": found.fallbacks,
            "model": vars(use),
        }
        for entry in found.appraisals:
            output.say(f"{entry.says} ({entry.source})")
        if found.unconfirmed:
            output.say("These would lift a safety rule, so they count only if you set them to yes:")
        for kind, traits in found.unconfirmed.items():
            output.say(f"  {kind}: {', '.join(traits)}")
        for text in dict.fromkeys(found.fallbacks):
            output.note(f"fallback: {text}")
        if use.fallbacks:
            raise ValuePlannerError("the model did not answer everything; run this again to go on")
        if path and path.exists():
            output.say(f"The answers are in {path}, where you can correct them.")
        elif not found.appraisals:
            output.say("There was nothing to keep.")
