"""The command `values`, which turns a household's own words into a persona and rules."""

import os.path
import shlex
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer
import yaml
from rich.console import Console
from rich.progress import track

from ros_value_planner.app.commands import models
from ros_value_planner.app.commands.output import JsonOption, Output, command_output
from ros_value_planner.app.settings import (
    AUTO,
    DEFAULT_HOME,
    DEFAULT_MODEL,
    DEFAULT_PERSONA,
    ModelSettings,
)
from ros_value_planner.app.wiring.appraisers import kind_encoder_loader
from ros_value_planner.errors import InputError, Place, ValuePlannerError
from ros_value_planner.files import user_path
from ros_value_planner.files.private import make_private_folder, replace_file
from ros_value_planner.language.interface import LanguageModel, ModelError
from ros_value_planner.language.loading import is_no_model
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.reasoner.wishes import files
from ros_value_planner.reasoner.wishes.reader import Unused, Wish, WishReader, clauses_of
from ros_value_planner.reasoner.wishes.weights import weights_from_words
from ros_value_planner.reasoner.wishes.wishes_file import load_wishes
from ros_value_planner.world.homes.loading import load_home
from ros_value_planner.world.values.persona import Persona, load_persona
from ros_value_planner.world.values.values_file import load_values

# The option of `run` that takes each file. The others are found in the folder given as --config.
_OPTIONS = {
    files.PERSONA_FILE: "--persona",
    files.HOUSE_RULES_FILE: "--house-rules",
    files.EXAMPLES_FILE: "--examples",
}


def values(
    words: Annotated[
        list[str], typer.Argument(metavar="TEXT", help="Say what you want, in a few sentences.")
    ],
    out: Annotated[
        str, typer.Option(metavar="DIR", help="Write the files to this new folder.")
    ] = "my_values",
    home: Annotated[
        str, typer.Option(metavar="NAME|FILE", help="Look for rooms and things in this home.")
    ] = DEFAULT_HOME,
    yes: Annotated[bool, typer.Option("--yes", help="Write the files without asking.")] = False,
    model: models.ModelOption = DEFAULT_MODEL,
    kind_encoder: models.KindEncoderOption = AUTO,
    model_timeout: models.ModelTimeoutOption = models.DEFAULT_MODEL_TIMEOUT,
    as_json: JsonOption = False,
) -> None:
    """Turn your own words into weights, value rules and house rules, for you to confirm."""
    with command_output(as_json) as output:
        options = {"model": model, "kind_encoder": kind_encoder, "model_timeout": model_timeout}
        settings = ModelSettings.among(options, "option")
        if is_no_model(model):
            raise InputError(Place("--model"), "this command needs a model")
        folder = user_path(out)
        if os.path.lexists(folder):
            raise InputError(Place("--out"), f"{folder} exists already; give a new folder")
        clauses = clauses_of(" ".join(words))
        knowledge = settings.knowledge()
        state = load_home(home, knowledge).state
        models.prepare(settings)
        loaded = settings.load_model()
        assert loaded is not None

        reader = WishReader(
            load_wishes(),
            knowledge,
            state,
            loaded,
            Prompts(knowledge),
            kind_encoder_loader(settings),
        )
        try:
            shown = track(clauses, "Reading", console=Console(stderr=True), transient=True)
            readings = [reader.read(clause) for clause in shown]
        except ModelError as error:
            raise ValuePlannerError(f"the words were not read: {error}") from None
        unused = [reading for reading in readings if isinstance(reading, Unused)]
        wishes = [w for reading in readings if not isinstance(reading, Unused) for w in reading]
        persona, is_weighed = _persona_for(wishes, settings, loaded)
        if not is_weighed:
            reason = "it says nothing of any value"
            unused += [Unused(wish.text, reason) for wish in wishes if not wish.slots]
            wishes = [wish for wish in wishes if wish.slots]
        contents = files.files_for(wishes, persona, knowledge.vocabulary.item_type)
        output.result = {
            "weights": persona.weights,
            "understood": [{"text": wish.text, "means": _meaning(wish)} for wish in wishes],
            "unused": [entry._asdict() for entry in unused],
            "files": contents,
            "written": "",
        }
        _show(wishes, unused, persona, output)
        if not wishes:
            raise InputError(Place("TEXT"), "none of it could be used")
        if yes or (sys.stdin.isatty() and typer.confirm("Is this right?", err=True)):
            _write(contents, folder, home, output)
        else:
            output.say("Nothing was written. To write it without being asked, add --yes.")


def _persona_for(
    wishes: list[Wish], settings: ModelSettings, model: LanguageModel
) -> tuple[Persona, bool]:
    """Return the persona, and whether the words gave its weights. If not, it is the default."""
    knowledge = settings.knowledge()
    rules = load_values(knowledge)
    default = load_persona(DEFAULT_PERSONA, rules.dimensions)
    text = ". ".join(dict.fromkeys(wish.text for wish in wishes if wish.form.weighs))
    if not text:
        return default, False
    try:
        encoder = kind_encoder_loader(settings)
        weights = weights_from_words(text, rules, model, encoder, Prompts(knowledge))
    except InputError:
        return default, False
    return replace(default, description=f"{text}.", weights=weights), True


def _meaning(wish: Wish) -> list[str]:
    return files.in_plain_words(wish) if wish.slots else ["This counts for the weights."]


def _show(wishes: list[Wish], unused: list[Unused], persona: Persona, output: Output) -> None:
    for wish in wishes:
        output.say(f'"{wish.text}"')
        for line in _meaning(wish):
            output.say(f"    {line}")
    for entry in unused:
        output.say(f'NOT USED: "{entry.text}", because {entry.reason}.')
    ranked = sorted(persona.weights.items(), key=lambda entry: -entry[1])
    listed = (f"{name.replace('_', ' ')} {weight:.0%}" for name, weight in ranked)
    output.say(f"What matters to the robot: {', '.join(listed)}.")


def _write(contents: dict[str, Any], folder: Path, home: str, output: Output) -> None:
    try:
        make_private_folder(folder)
        for name, content in contents.items():
            text = yaml.safe_dump(content, sort_keys=False, width=100, allow_unicode=True)
            replace_file(folder / name, text)
    except OSError as error:
        raise InputError(Place(str(folder)), f"cannot be written: {error.strerror}") from None
    output.result["written"] = str(folder)
    command = ["value-planner", "run", "--home", home, "--config", str(folder)]
    for name, option in _OPTIONS.items():
        if name in contents:
            command += [option, str(folder / name)]
    output.say(f"Written. To use it: {shlex.join(command)}")
