"""The command `run`, which starts the nodes and a robot in a home."""

from typing import Annotated, Any

import typer

from ros_value_planner.app.commands.models import (
    AnswersOption,
    ExamplesOption,
    ModelOption,
    download,
    prepare,
    prepare_reader,
)
from ros_value_planner.app.commands.options import (
    AgreeOption,
    ConfigOption,
    DomainIdOption,
    DryRunOption,
    FaultScriptOption,
    FaultsOption,
    LastingOption,
    SetOption,
    SpeakerOption,
    UseSimTimeOption,
    parse_set_options,
)
from ros_value_planner.app.commands.output import JsonOption, Output, command_output
from ros_value_planner.app.commands.robot_nodes import EMBEDDED, PYROBOSIM, RobotNodes
from ros_value_planner.app.settings import (
    AUTO,
    DEFAULT_ENCODER,
    DEFAULT_HOME,
    DEFAULT_METHOD,
    DEFAULT_MODEL,
    DEFAULT_PERSONA,
    DEFAULT_READER,
    DEFAULT_SPEED,
    MonitorSettings,
    PageSettings,
    ReasonerSettings,
    RecorderSettings,
    RobotSettings,
    SightSettings,
)
from ros_value_planner.app.wiring.appraisers import open_answers
from ros_value_planner.app.wiring.cores import NODES
from ros_value_planner.app.wiring.reasoners import build_method
from ros_value_planner.app.wiring.tools import build_page, build_recorder
from ros_value_planner.errors import ExitCode, InputError, Place, ValuePlannerError
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages.bus import Core
from ros_value_planner.monitor.config import Supervision
from ros_value_planner.monitor.goals.errands_file import load_errands
from ros_value_planner.reasoner.appraisal.groups import load_groups
from ros_value_planner.reasoner.requests.dangers import load_dangers
from ros_value_planner.reasoner.requests.linking.chores import load_phrasebook
from ros_value_planner.robots.simulator.dynamics import load_dynamics
from ros_value_planner.tools.journal import Journal
from ros_value_planner.tools.narrator import Narrator
from ros_value_planner.tools.request_log import exit_code_of
from ros_value_planner.tools.terminal import Terminal
from ros_value_planner.world.homes.loading import Sight, load_home
from ros_value_planner.world.homes.placement_examples import Storage
from ros_value_planner.world.homes.pyrobosim_world import bundled_world
from ros_value_planner.world.requests.model import Request
from ros_value_planner.world.requests.request_file import (
    MAX_CHARACTERS,
    check_request,
    load_request_document,
    read_request_file,
)
from ros_value_planner.world.requests.settings_file import load_request_settings
from ros_value_planner.world.values.persona import Persona, load_persona
from ros_value_planner.world.values.values_file import load_values

_SIMULATED_MINUTES = 20
_SIMULATED_START = "09:00"
_PYROBOSIM_WORLD = "test_world"


def run(
    home: Annotated[
        str,
        typer.Option(
            metavar="NAME|FILE",
            show_default=DEFAULT_HOME,
            help="Run in this home, VirtualHome graph (.json) or pyrobosim world.",
        ),
    ] = "",
    persona: Annotated[
        str, typer.Option(metavar="NAME|FILE|TEXT", help="Act by this persona's values.")
    ] = DEFAULT_PERSONA,
    request: Annotated[
        str,
        typer.Option(
            metavar="TEXT|FILE", show_default=False, help="Make this request at the start."
        ),
    ] = "",
    speaker: SpeakerOption = "",
    agree: AgreeOption = False,
    minutes: Annotated[
        float | None,
        typer.Option(
            metavar="N",
            show_default="20; on a real robot, no end; with --request, until that ends",
            help="Stop after this many minutes of robot time.",
        ),
    ] = None,
    seed: Annotated[
        int, typer.Option(metavar="N", help="Use this random seed for events and faults.")
    ] = 0,
    faults: FaultsOption = 0,
    lasting: LastingOption = 0,
    fault_script: FaultScriptOption = "",
    supervise: Annotated[
        Supervision,
        typer.Option(
            case_sensitive=False, help="Ask for your approval before each subgoal or each step."
        ),
    ] = Supervision.NONE,
    memory: Annotated[
        str,
        typer.Option(
            metavar="FILE",
            show_default=False,
            help="Keep the robot's experience in this file, from run to run.",
        ),
    ] = "",
    sight: Annotated[
        Sight,
        typer.Option(
            case_sensitive=False, help="With 'room', the robot knows only what it has seen."
        ),
    ] = Sight.HOME,
    record: Annotated[
        str, typer.Option(metavar="DIR", show_default=False, help="Write a bag to this new folder.")
    ] = "",
    page: Annotated[bool, typer.Option("--page", help="Serve the live page.")] = False,
    robot: Annotated[
        str,
        typer.Option(
            metavar="NAME|FILE",
            help="Use this robot: embedded, gazebo, pyrobosim, or a robot file.",
        ),
    ] = EMBEDDED,
    dry_run: DryRunOption = False,
    use_sim_time: UseSimTimeOption = False,
    scenario: Annotated[
        str,
        typer.Option(
            metavar="FILE", show_default=False, help="In Gazebo, inject this file's disturbances."
        ),
    ] = "",
    gui: Annotated[bool, typer.Option("--gui", help="Open Gazebo's window.")] = False,
    film: Annotated[
        str,
        typer.Option(
            metavar="FILE.gif",
            show_default=False,
            help="In Gazebo, record the run in this GIF file.",
        ),
    ] = "",
    model: ModelOption = DEFAULT_MODEL,
    reader: Annotated[
        str,
        typer.Option(
            metavar="bundled|DIR|none",
            help="Read requests with this folder from train-reader, or by rules alone.",
        ),
    ] = DEFAULT_READER,
    method: Annotated[
        str,
        typer.Option(metavar="NAME", help="Decide by this method: agenda, paper, or a baseline."),
    ] = DEFAULT_METHOD,
    house_rules: Annotated[
        str,
        typer.Option(
            metavar="NAME|FILE", show_default=False, help="Never break these house rules."
        ),
    ] = "",
    start_time: Annotated[
        str,
        typer.Option(
            metavar="HH:MM",
            show_default="09:00; on a real robot, now",
            help="Start at this time of day.",
        ),
    ] = "",
    start_date: Annotated[
        str, typer.Option(metavar="YYYY-MM-DD", show_default="today", help="Start on this date.")
    ] = AUTO,
    examples: ExamplesOption = "",
    answers: AnswersOption = AUTO,
    encoder: Annotated[
        str, typer.Option(metavar="NAME|DIR|none", help="Use this sentence encoder for scenes.")
    ] = DEFAULT_ENCODER,
    config: ConfigOption = "",
    speed: Annotated[
        float,
        typer.Option(
            metavar="N", help="Simulate this many seconds per real second, except while thinking."
        ),
    ] = DEFAULT_SPEED,
    in_process: Annotated[
        bool,
        typer.Option(
            "--in-process", help="Run without ROS, so that the same seed gives the same run."
        ),
    ] = False,
    domain_id: DomainIdOption = None,
    network: Annotated[
        bool, typer.Option("--network", help="Use your own DDS settings, instead of loopback only.")
    ] = False,
    tuning: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Start the robot in a home, and let it act by a persona's values."""
    with command_output(as_json) as output:
        nodes = RobotNodes.from_options(robot, dry_run, use_sim_time)
        if minutes is not None and not minutes > 0:
            raise InputError(Place("--minutes"), "must be above zero")
        if not -(2**63) <= seed < 2**63:
            raise InputError(Place("--seed"), "must fit in 64 bits")
        if in_process and nodes.is_real:
            raise InputError(Place("--in-process"), "a robot needs ROS; did you mean --dry-run?")
        default_minutes = 0 if nodes.is_real or request else _SIMULATED_MINUTES
        default_start = AUTO if nodes.is_real else _SIMULATED_START
        options: dict[str, Any] = {
            "home": home or _default_home(nodes),
            "persona": persona,
            "minutes": minutes or default_minutes,
            "seed": seed,
            "request": request,
            "speaker": speaker,
            "agree": agree,
            "ends_with_request": bool(request) and not minutes,
            "start_time": start_time or default_start,
            "start_date": start_date,
            "model": model,
            "reader": reader,
            "encoder": encoder,
            "config": config,
            "speed": speed,
            "method": method,
            "house_rules": house_rules,
            "examples": examples,
            "answers": answers,
            "faults": faults,
            "lasting": lasting,
            "fault_script": fault_script,
            "supervise": supervise,
            "memory": memory,
            "record": record,
            "sight": sight,
            "scenario": scenario,
            "gui": gui,
            "film": film,
        }
        options |= parse_set_options(tuning, [*nodes.names, "recorder", "live_page"])
        options = nodes.complete_options(options)

        _check_options(options, nodes, uses_ros=not (in_process or dry_run), page=page)
        recorder_settings = RecorderSettings.among(options, "option")
        recorder = build_recorder(recorder_settings) if recorder_settings.bag_folder() else None
        extra_cores: dict[str, Core] = {"recorder": recorder} if recorder else {}
        if page:
            extra_cores["live_page"] = build_page(PageSettings.among(options), output.console.file)
        loaded_persona = _check_files(options, output)
        nodes.check_robot_files(options)
        reasoner = ReasonerSettings.among(options)
        download(str(options["encoder"]))
        prepare(reasoner)
        if options["request"] or page:
            prepare_reader(reasoner, output)

        narrator = Narrator(Terminal(output.console), nodes.is_simulated, Journal())
        narrator.log.persona = loaded_persona.name
        narrator.log.weights = loaded_persona.weights
        try:
            nodes.run(
                options,
                narrator,
                output,
                in_process=in_process,
                domain=domain_id,
                network=network,
                extra_cores=extra_cores,
            )
        finally:
            # Without --json this is skipped, because it is slow and would delay Ctrl-C. It reads
            # the whole log back, and loads SciPy.
            if as_json:
                output.result |= narrator.log.as_json() | {"seed": seed, "robot": nodes.robot}
        if not output.exit_code:
            output.exit_code = _request_exit_code(MonitorSettings.among(options), narrator)
        if recorder and recorder.fault and not output.exit_code:
            raise ValuePlannerError(recorder.fault)


def _default_home(nodes: RobotNodes) -> str:
    if not nodes.is_simulated:
        raise InputError(Place("--home"), "give the home that this robot is in")
    return str(bundled_world(_PYROBOSIM_WORLD)) if nodes.robot == PYROBOSIM else DEFAULT_HOME


def _check_options(
    options: dict[str, Any], nodes: RobotNodes, *, uses_ros: bool, page: bool
) -> None:
    """Raise InputError for a value that a node would refuse, or an option that needs ROS."""
    for name in nodes.names:
        NODES[name].settings.among(options, "option")
    if uses_ros:
        return
    if MonitorSettings.among(options).supervise is not Supervision.NONE:
        raise InputError(
            Place("--supervise"), "nobody can answer a run with --in-process or --dry-run"
        )
    if page:
        raise InputError(
            Place("--page"), "the page needs a run over ROS, not --in-process or --dry-run"
        )


def _check_files(options: dict[str, Any], output: Output) -> Persona:
    """Load every file, print a summary of the home, and return the persona.

    A bad file is then reported once and immediately. Otherwise each node would report it later.
    """
    settings = ReasonerSettings.among(options)
    knowledge = settings.knowledge()
    home_name = str(options["home"])
    home = load_home(home_name, knowledge)
    values = load_values(knowledge)
    persona = load_persona(settings.persona, values.dimensions)
    load_dynamics(knowledge)
    load_errands(knowledge)
    request_settings = load_request_settings(knowledge)
    load_phrasebook(knowledge)
    load_dangers(knowledge)
    if form := load_request_document(str(options["request"])):
        goal = read_request_file(form)
        request = Request("", "", goal.subtasks, goal.constraints, standing=goal.standing)
        check_request(request, home.state, request_settings, form)
    SightSettings.among(options).spots()
    MonitorSettings.among(options).error_matrix()
    RobotSettings.among(options).scripted_faults(home.state.universe)
    build_method(settings, knowledge, values, Prompts(knowledge))
    settings.rules_of_the_house().bans(home.state)
    settings.safety_rules()
    load_groups(knowledge)
    open_answers(settings)

    unplaced = Storage.of(home.state, knowledge).missing_place_notes(settings.household_examples())
    objects = len(home.state.universe.objects)
    output.say(f"Home {home_name}: {objects} objects. Persona {persona.name}.")
    output.result["notes"] = [*home.notes, *unplaced]
    for note in output.result["notes"]:
        output.note(f"note: {note}")
    return persona


def _request_exit_code(settings: MonitorSettings, narrator: Narrator) -> ExitCode:
    """Return the exit code for the outcome of --request, or DONE if there is none."""
    goal = settings.first_request()
    if goal is None:
        return ExitCode.DONE
    # The robot may also have requests from before its last restart.
    statuses = narrator.log.requests.latest.values()
    matching = [s for s in statuses if s.request.text == goal.text[:MAX_CHARACTERS]]
    return exit_code_of(matching[-1]) if matching else ExitCode.DONE
