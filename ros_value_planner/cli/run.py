"""value-planner run"""

from enum import StrEnum, auto
from typing import Annotated, Any

import typer

from ros_value_planner.analysis.journal import Journal
from ros_value_planner.analysis.narrator import Narrator
from ros_value_planner.analysis.terminal import Terminal
from ros_value_planner.cli.faults import FaultScriptOption, FaultsOption, LastingOption
from ros_value_planner.cli.models import ExamplesOption, ModelOption, download
from ros_value_planner.cli.output import ConfigOption, JsonOption, Output, command_output
from ros_value_planner.errors import InputError, Place, UnsupportedError, unknown
from ros_value_planner.execution.charter import Supervision
from ros_value_planner.execution.safety import load_safety
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.robots.dynamics import load_dynamics
from ros_value_planner.values.persona import Persona, load_persona
from ros_value_planner.values.values_file import load_values
from ros_value_planner.wiring import settings as defaults
from ros_value_planner.wiring.cores import NODES, SIMULATION
from ros_value_planner.wiring.in_process import run_in_process
from ros_value_planner.wiring.reasoners import build_method
from ros_value_planner.world.homes.household import Storage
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
        str, typer.Option(metavar="NAME|FILE|TEXT", help="Whose values to act by.")
    ] = defaults.DEFAULT_PERSONA,
    minutes: Annotated[float, typer.Option(metavar="N", help="Simulated time to run for.")] = 20,
    seed: Annotated[int, typer.Option(metavar="N", help="Seeds events and faults.")] = 0,
    faults: FaultsOption = 0,
    lasting: LastingOption = 0,
    fault_script: FaultScriptOption = "",
    supervise: Annotated[
        Supervision,
        typer.Option(case_sensitive=False, help="What you must approve before it is done."),
    ] = Supervision.NONE,
    memory: Annotated[
        str,
        typer.Option(
            metavar="FILE", show_default=False, help="Keep past failures from run to run."
        ),
    ] = "",
    robot: Annotated[
        Robot, typer.Option(metavar="NAME", help="The robot to drive: embedded.")
    ] = Robot.EMBEDDED,
    model: ModelOption = defaults.DEFAULT_MODEL,
    method: Annotated[
        str, typer.Option(metavar="NAME", help="How to decide: agenda, paper, or a baseline.")
    ] = defaults.DEFAULT_METHOD,
    house_rules: Annotated[
        str, typer.Option(metavar="NAME|FILE", show_default=False, help="What it must never do.")
    ] = "",
    start_time: Annotated[
        str, typer.Option(metavar="HH:MM", help="The time of day at the start.")
    ] = "09:00",
    examples: ExamplesOption = "",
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
    tuning: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Set any parameter of the nodes."),
    ] = None,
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
        options |= {"method": method, "house_rules": house_rules, "start_time": start_time}
        options |= {"faults": faults, "lasting": lasting, "fault_script": fault_script}
        options |= {"supervise": supervise, "memory": memory}
        options = _with_tuning(options | {"examples": examples}, tuning or [])
        settings = {name: NODES[name].settings.among(options, "option") for name in SIMULATION}
        reasoner = defaults.ReasonerSettings.among(options)
        if in_process and defaults.MonitorSettings.among(options).supervise is not Supervision.NONE:
            raise InputError(Place("--supervise"), "nobody can answer a run that is --in-process")
        chosen = _check_files(options, output)
        download(reasoner.model, str(options["encoder"]), reasoner.kind_encoder_name())

        narrator = Narrator(Terminal(output.console), simulated=True, journal=Journal())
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


def _with_tuning(options: dict[str, Any], tuning: list[str]) -> dict[str, Any]:
    known = {name for node in SIMULATION for name in NODES[node].settings.model_fields}
    for entry in tuning:
        name, equals, value = (part.strip() for part in entry.partition("="))
        if not equals:
            raise InputError(Place("--set"), f"expected NAME=VALUE; found '{entry}'")
        if name.lower() not in known:
            raise InputError(Place("--set"), unknown("parameter", name, known))
        options = options | {name.lower(): value}
    return options


def _check_files(options: dict[str, Any], output: Output) -> Persona:
    """Here, a bad file is reported once and at once; the nodes would each report it later."""
    settings, home_name = defaults.ReasonerSettings.among(options), str(options["home"])
    knowledge = settings.knowledge()
    home, values = load_home(home_name, knowledge), load_values(knowledge)
    persona = load_persona(settings.persona, values.dimensions)
    load_dynamics(knowledge)
    load_safety(knowledge)
    defaults.MonitorSettings.among(options).error_matrix()
    defaults.RobotSettings.among(options).scripted_faults(home.state.universe)
    build_method(settings, knowledge, values, Prompts(knowledge))
    settings.rules_of_the_house().bans(home.state)
    unplaced = Storage.of(home.state, knowledge).notes_on(settings.household_examples())
    objects = len(home.state.universe.objects)
    output.say(f"Home {home_name}: {objects} objects. Persona {persona.name}.")
    output.result["notes"] = [*home.notes, *unplaced]
    for note in output.result["notes"]:
        output.note(f"note: {note}")
    return persona
