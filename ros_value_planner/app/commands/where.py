"""The command `where`, which says where objects belong."""

from typing import Annotated

import typer

from ros_value_planner.app.commands import models
from ros_value_planner.app.commands.options import ConfigOption
from ros_value_planner.app.commands.output import JsonOption, command_output
from ros_value_planner.app.settings import AUTO, DEFAULT_MODEL, ModelSettings
from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.tools.run_log import ModelUse
from ros_value_planner.world.homes.placement_examples import (
    MAX_EXAMPLES,
    find_name_error,
    normalize_label,
    places_in,
)


def where(
    objects: Annotated[
        list[str], typer.Argument(metavar="OBJECT...", help="Find a place for these objects.")
    ],
    places: Annotated[str, typer.Option(metavar="A,B,...", help="Choose among these places.")],
    examples: models.ExamplesOption = "",
    model: models.ModelOption = DEFAULT_MODEL,
    kind_encoder: models.KindEncoderOption = AUTO,
    model_timeout: models.ModelTimeoutOption = models.DEFAULT_MODEL_TIMEOUT,
    config: ConfigOption = "",
    as_json: JsonOption = False,
) -> None:
    """Say where each object belongs, in a household that keeps its things as the examples do."""
    with command_output(as_json) as output:
        from ros_value_planner.app.wiring.appraisers import PlaceGuesser

        options = {
            "examples": examples,
            "model": model,
            "kind_encoder": kind_encoder,
            "model_timeout": str(model_timeout),
            "config": config,
        }
        settings = ModelSettings.among(options, "option")
        listed = [place.strip() for place in places.split(",") if place.strip()]
        _check_names("OBJECT", objects)
        _check_names("--places", listed)
        # Places are compared as plain words, and are printed as the user first spelt them.
        spelling = {normalize_label(place): place for place in reversed(listed)}
        offered = list(dict.fromkeys(map(normalize_label, listed)))
        known = settings.household_examples()
        for place in sorted(set(places_in(known)) - spelling.keys()):
            output.note(f"note: {examples}: {unknown('place', place, spelling)}")
        models.prepare(settings)

        placing = PlaceGuesser(settings, settings.load_model())
        found, calls = placing.guess([normalize_label(name) for name in objects], offered, known)
        use = ModelUse(model)
        use.count(calls)
        answers = {name: found[normalize_label(name)] for name in objects}
        output.result = {
            "places": {name: spelling[guess.place] for name, guess in answers.items()},
            "sources": {name: guess.source for name, guess in answers.items()},
            "model": vars(use),
        }
        for fault in dict.fromkeys(call.fault for call in calls if call.fault):
            output.note(f"fallback: did without the model: {fault}")
        for name, guess in answers.items():
            output.say(f"{name}: {spelling[guess.place]} ({guess.source})")


def _check_names(source: str, names: list[str]) -> None:
    if not 1 <= len(names) <= MAX_EXAMPLES:
        raise InputError(Place(source), f"give 1 to {MAX_EXAMPLES:,} names, not {len(names):,}")
    for name in names:
        if fault := find_name_error(name):
            raise InputError(Place(source), f"'{name[:40]}': {fault}")
