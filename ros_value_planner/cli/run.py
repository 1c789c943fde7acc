"""value-planner run"""

import signal
from enum import StrEnum, auto
from typing import Annotated

import typer

from ros_value_planner.analysis.narrator import Narrator
from ros_value_planner.analysis.terminal import Terminal
from ros_value_planner.cli.output import ConfigOption, JsonOption, Output, command_output
from ros_value_planner.errors import InputError, Place, UnsupportedError
from ros_value_planner.language.port import NO_MODEL
from ros_value_planner.reasoning.advisor import load_prompts
from ros_value_planner.robots.dynamics import load_dynamics
from ros_value_planner.values.persona import Persona, load_persona
from ros_value_planner.values.values_file import load_values
from ros_value_planner.wiring import settings as defaults
from ros_value_planner.wiring.cores import NODES, SIMULATION
from ros_value_planner.wiring.in_process import run_in_process
from ros_value_planner.world.homes.loading import load_home


class Robot(StrEnum):
    EMBEDDED = auto()
    GAZEBO = auto()
    PYROBOSIM = auto()


def run(
    home: Annotated[
        str, typer.Option(metavar="NAME|FILE", help="A home, or a VirtualHome graph (.json).")
    ] = defaults.DEFAULT_HOME,
    persona: Annotated[
        str, typer.Option(metavar="NAME|FILE", help="Whose values to act by.")
    ] = defaults.DEFAULT_PERSONA,
    minutes: Annotated[float, typer.Option(metavar="N", help="Simulated time to run for.")] = 20,
    seed: Annotated[int, typer.Option(metavar="N", help="Seeds events and durations.")] = 0,
    robot: Annotated[
        Robot, typer.Option(metavar="NAME", help="The robot to drive: embedded.")
    ] = Robot.EMBEDDED,
    model: Annotated[
        str, typer.Option(metavar="NAME|DIR|none", help="The language model.")
    ] = defaults.DEFAULT_MODEL,
    encoder: Annotated[
        str, typer.Option(metavar="NAME|DIR|none", help="The sentence encoder for scenes.")
    ] = defaults.DEFAULT_ENCODER,
    config: ConfigOption = "",
    speed: Annotated[
        float, typer.Option(metavar="N", help="Simulated seconds per second, when not thinking.")
    ] = defaults.DEFAULT_SPEED,
    in_process: Annotated[
        bool, typer.Option("--in-process", help="Run without ROS, repeatably.")
    ] = False,
    domain_id: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=232, help="Use this ROS domain, not a free one."),
    ] = None,
    network: Annotated[
        bool, typer.Option("--network", help="Use your own DDS settings, not loopback alone.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Let the robot run a home by a persona's values."""
    with command_output(as_json) as output:
        if robot is not Robot.EMBEDDED:
            raise UnsupportedError(Place("--robot"), "only the embedded robot is supported")
        if not minutes > 0:
            raise InputError(Place("--minutes"), "must be above zero")
        if not -(2**63) <= seed < 2**63:
            raise InputError(Place("--seed"), "must fit in 64 bits")
        options = {"home": home, "persona": persona, "minutes": minutes, "seed": seed}
        options |= {"model": model, "encoder": encoder, "config": config, "speed": speed}
        settings = {name: NODES[name].settings.among(options, "option") for name in SIMULATION}
        chosen = _check_files(defaults.HomeSettings.among(options), persona, output)
        _download([name for name in (model, encoder) if name.lower() != NO_MODEL])

        narrator = Narrator(Terminal(output.console), simulated=True)
        narrator.log.persona, narrator.log.weights = chosen.name, chosen.weights
        try:
            if in_process:
                cores = {name: NODES[name].build(own) for name, own in settings.items()}
                run_in_process(cores | {"narrator": narrator})
            else:
                from ros_value_planner.cli.over_ros import run_over_ros

                output.exit_code = run_over_ros(settings, narrator, domain_id, network, output.note)
        finally:
            output.result |= narrator.log.as_json() | {"seed": seed, "robot": robot}


def _check_files(settings: defaults.HomeSettings, persona_name: str, output: Output) -> Persona:
    """Here, a bad file is reported once and at once; the nodes would each report it later."""
    knowledge = settings.knowledge()
    home = load_home(settings.home, knowledge)
    persona = load_persona(persona_name, load_values(knowledge).dimensions)
    load_dynamics(knowledge)
    load_prompts(knowledge)
    objects = len(home.state.universe.objects)
    output.say(f"Home {settings.home}: {objects} objects. Persona {persona.name}.")
    output.result["notes"] = home.notes
    for note in home.notes:
        output.note(f"note: {note}")
    return persona


def _download(models: list[str]) -> None:
    """Here, the progress bar has a terminal."""
    # Python's own Ctrl-C would wait for the download's threads. Nothing needs cleaning up yet.
    previous = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        for name in models:
            from ros_value_planner.language.hub import model_folder

            model_folder(name)
    finally:
        signal.signal(signal.SIGINT, previous)
