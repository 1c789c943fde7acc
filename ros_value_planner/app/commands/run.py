"""value-planner run"""

from typing import Annotated, Any

import typer

from ros_value_planner.app import settings as defaults
from ros_value_planner.app.commands.ask import AgreeOption
from ros_value_planner.app.commands.control import DomainIdOption
from ros_value_planner.app.commands.faults import FaultScriptOption, FaultsOption, LastingOption
from ros_value_planner.app.commands.models import ExamplesOption, ModelOption, download
from ros_value_planner.app.commands.output import ConfigOption, JsonOption, Output, command_output
from ros_value_planner.app.commands.robots import EMBEDDED, PYROBOSIM, DryRunOption, RobotNodes
from ros_value_planner.app.commands.tuning import TuningOption, tuned
from ros_value_planner.app.wiring.cores import NODES
from ros_value_planner.app.wiring.onlookers import build_page, build_recorder
from ros_value_planner.app.wiring.reasoners import build_method
from ros_value_planner.errors import InputError, Place
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages.bus import Core
from ros_value_planner.monitor.config import Supervision
from ros_value_planner.monitor.goals.errands_file import load_errands
from ros_value_planner.reasoner.requests.dangers import load_dangers
from ros_value_planner.reasoner.requests.words.chores import load_phrasebook
from ros_value_planner.robots.dynamics import load_dynamics
from ros_value_planner.tools.journal import Journal
from ros_value_planner.tools.narrator import Narrator
from ros_value_planner.tools.request_log import exit_code_of
from ros_value_planner.tools.terminal import Terminal
from ros_value_planner.world.homes.household import Storage
from ros_value_planner.world.homes.loading import load_home
from ros_value_planner.world.homes.pyrobosim_world import bundled_world
from ros_value_planner.world.homes.unseen import Sight
from ros_value_planner.world.requests.model import Request
from ros_value_planner.world.requests.request_file import (
    MAX_CHARACTERS,
    check_request,
    form_in,
    read_form,
)
from ros_value_planner.world.requests.settings_file import load_request_settings
from ros_value_planner.world.values.persona import Persona, load_persona
from ros_value_planner.world.values.values_file import load_values

_SIMULATED_MINUTES, _SIMULATED_START = 20, "09:00"
_PYROBOSIM_WORLD = "test_world"


def run(
    home: Annotated[
        str,
        typer.Option(
            metavar="NAME|FILE",
            show_default=defaults.DEFAULT_HOME,
            help="A home, a VirtualHome graph (.json) or a pyrobosim world.",
        ),
    ] = "",
    persona: Annotated[
        str, typer.Option(metavar="NAME|FILE|TEXT", help="Whose values to act by.")
    ] = defaults.DEFAULT_PERSONA,
    request: Annotated[
        str, typer.Option(metavar="TEXT|FILE", show_default=False, help="Ask this at the start.")
    ] = "",
    agree: AgreeOption = False,
    minutes: Annotated[
        float | None,
        typer.Option(
            metavar="N",
            show_default="20; on a real robot, no end; with --request, until that ends",
            help="Robot time to run for.",
        ),
    ] = None,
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
            metavar="FILE", show_default=False, help="Keep what it learns from run to run."
        ),
    ] = "",
    sight: Annotated[
        Sight,
        typer.Option(case_sensitive=False, help="With 'room', it knows only what it has seen."),
    ] = Sight.HOME,
    record: Annotated[
        str, typer.Option(metavar="DIR", show_default=False, help="Write a bag to this new folder.")
    ] = "",
    page: Annotated[bool, typer.Option("--page", help="Serve the live page.")] = False,
    robot: Annotated[
        str, typer.Option(metavar="NAME|FILE", help="embedded, gazebo, pyrobosim, or a robot file.")
    ] = EMBEDDED,
    dry_run: DryRunOption = False,
    scenario: Annotated[
        str, typer.Option(metavar="FILE", show_default=False, help="In Gazebo: disturbances.")
    ] = "",
    gui: Annotated[bool, typer.Option("--gui", help="In Gazebo: open its window.")] = False,
    film: Annotated[
        str, typer.Option(metavar="FILE.gif", show_default=False, help="In Gazebo: film the run.")
    ] = "",
    model: ModelOption = defaults.DEFAULT_MODEL,
    method: Annotated[
        str, typer.Option(metavar="NAME", help="How to decide: agenda, paper, or a baseline.")
    ] = defaults.DEFAULT_METHOD,
    house_rules: Annotated[
        str, typer.Option(metavar="NAME|FILE", show_default=False, help="What it must never do.")
    ] = "",
    start_time: Annotated[
        str,
        typer.Option(
            metavar="HH:MM",
            show_default="09:00; on a real robot, now",
            help="The time of day at the start.",
        ),
    ] = "",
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
    domain_id: DomainIdOption = None,
    network: Annotated[
        bool, typer.Option("--network", help="Use your own DDS settings, not loopback alone.")
    ] = False,
    tuning: TuningOption = None,
    as_json: JsonOption = False,
) -> None:
    """Let the robot run a home by a persona's values."""
    with command_output(as_json) as output:
        crew = RobotNodes.of(robot, dry_run)
        if minutes is not None and not minutes > 0:
            raise InputError(Place("--minutes"), "must be above zero")
        if not -(2**63) <= seed < 2**63:
            raise InputError(Place("--seed"), "must fit in 64 bits")
        if in_process and crew.is_real:
            raise InputError(Place("--in-process"), "a robot needs ROS; did you mean --dry-run?")
        if crew.robot == PYROBOSIM and not home:
            home = str(bundled_world(_PYROBOSIM_WORLD))
        elif not (home or crew.is_simulated):
            raise InputError(Place("--home"), "give the home that this robot is in")
        options: dict[str, Any] = {"home": home or defaults.DEFAULT_HOME, "persona": persona}
        usual = 0 if crew.is_real or request else _SIMULATED_MINUTES
        options |= {"minutes": minutes or usual, "seed": seed, "request": request, "agree": agree}
        options |= {"ends_with_request": bool(request) and not minutes}
        options |= {
            "start_time": start_time or (defaults.AUTO if crew.is_real else _SIMULATED_START)
        }
        options |= {"model": model, "encoder": encoder, "config": config, "speed": speed}
        options |= {"method": method, "house_rules": house_rules, "examples": examples}
        options |= {"faults": faults, "lasting": lasting, "fault_script": fault_script}
        options |= {"supervise": supervise, "memory": memory, "record": record, "sight": sight}
        options |= {"scenario": scenario, "gui": gui, "film": film}
        options = crew.options(options | tuned(tuning, [*crew.nodes, "recorder", "live_page"]))
        for name in crew.nodes:
            NODES[name].settings.among(options, "option")
        reasoner = defaults.ReasonerSettings.among(options)
        monitor = defaults.MonitorSettings.among(options)
        is_supervised = monitor.supervise is not Supervision.NONE
        if (in_process or dry_run) and is_supervised:
            raise InputError(Place("--supervise"), "nobody can answer a run that is --in-process")
        if (in_process or dry_run) and page:
            raise InputError(Place("--page"), "the page needs a run over ROS, which takes its time")
        onlookers = _onlookers(options, page, output)
        chosen = _check_files(options, output)
        crew.check(options)
        download(reasoner.model, str(options["encoder"]), reasoner.kind_encoder_name())

        narrator = Narrator(Terminal(output.console), crew.is_simulated, Journal())
        narrator.log.persona, narrator.log.weights = chosen.name, chosen.weights
        try:
            where: dict[str, Any] = {
                "in_process": in_process,
                "domain": domain_id,
                "network": network,
            }
            crew.start(options, narrator, output, onlookers=onlookers, **where)
        finally:
            if as_json:  # it reads the whole log back and loads scipy, which Ctrl-C would wait for
                output.result |= narrator.log.as_json() | {"seed": seed, "robot": crew.robot}
        if not output.exit_code and (goal := monitor.first_request()):
            # A robot may also have requests from before its last stop.
            statuses = narrator.log.requests.latest.values()
            own = [s for s in statuses if s.request.text == goal.text[:MAX_CHARACTERS]]
            output.exit_code = exit_code_of(own[-1]) if own else output.exit_code


def _onlookers(options: dict[str, Any], page: bool, output: Output) -> dict[str, Core]:
    recording = defaults.RecorderSettings.among(options, "option")
    cores = {"recorder": build_recorder(recording)} if recording.bag_folder() else {}
    if page:
        cores["live_page"] = build_page(defaults.PageSettings.among(options), output.console.file)
    return cores


def _check_files(options: dict[str, Any], output: Output) -> Persona:
    """Here, a bad file is reported once and at once; the nodes would each report it later."""
    settings, home_name = defaults.ReasonerSettings.among(options), str(options["home"])
    knowledge = settings.knowledge()
    home, values = load_home(home_name, knowledge), load_values(knowledge)
    persona = load_persona(settings.persona, values.dimensions)
    load_dynamics(knowledge)
    load_errands(knowledge)
    terms = load_request_settings(knowledge)
    load_phrasebook(knowledge)
    load_dangers(knowledge)
    if form := form_in(str(options["request"])):
        goal = read_form(form)
        check_request(Request("", "", goal.subtasks, goal.constraints), home.state, terms, form)
    defaults.SightSettings.among(options).spots()
    defaults.MonitorSettings.among(options).error_matrix()
    defaults.RobotSettings.among(options).scripted_faults(home.state.universe)
    build_method(settings, knowledge, values, Prompts(knowledge))
    settings.rules_of_the_house().bans(home.state)
    settings.safety_rules()
    unplaced = Storage.of(home.state, knowledge).notes_on(settings.household_examples())
    objects = len(home.state.universe.objects)
    output.say(f"Home {home_name}: {objects} objects. Persona {persona.name}.")
    output.result["notes"] = [*home.notes, *unplaced]
    for note in output.result["notes"]:
        output.note(f"note: {note}")
    return persona
