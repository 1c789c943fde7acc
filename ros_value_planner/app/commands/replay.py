"""The command `replay`, which lets the reasoner decide the situations in a bag again."""

from pathlib import Path
from typing import Annotated, Any

import typer
from rich.table import Table
from rich.text import Text

from ros_value_planner.app.commands.models import download
from ros_value_planner.app.commands.options import (
    BagArgument,
    BagNamespaceOption,
    ConfigOption,
    RunOption,
    SetOption,
    parse_set_options,
)
from ros_value_planner.app.commands.output import JsonOption, Output, command_output
from ros_value_planner.app.settings import PlayerSettings, ReasonerSettings
from ros_value_planner.app.wiring.cores import NODES
from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.app.wiring.tools import build_player
from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import user_path
from ros_value_planner.language.interface import NO_MODEL
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, CoreGroup, wait_forever
from ros_value_planner.messages.decisions import Decision
from ros_value_planner.tools.narrator import Narrator
from ros_value_planner.tools.terminal import Terminal, format_duration, printable

_AS_RECORDED = "as recorded"
_DECIDING_NODES = (ports.REASONER, ports.GROUNDER)
# A replay of sensor topics has these nodes, and the bag player.
_SENSOR_REPLAY_NODES = (ports.SCENE_GRAPH, *_DECIDING_NODES)


def replay(
    path: BagArgument,
    persona: Annotated[
        str,
        typer.Option(
            metavar="NAME|FILE|TEXT",
            show_default=_AS_RECORDED,
            help="Decide with this persona's values.",
        ),
    ] = "",
    model: Annotated[
        str,
        typer.Option(
            metavar="NAME|DIR|URL|none", show_default=_AS_RECORDED, help="Use this language model."
        ),
    ] = "",
    robot: Annotated[
        str,
        typer.Option(
            metavar="FILE",
            show_default=False,
            help="Read facts from the bag's sensor topics, as this robot file describes.",
        ),
    ] = "",
    home: Annotated[
        str,
        typer.Option(
            metavar="NAME|FILE",
            show_default=False,
            help="With --robot, name the home that the bag was recorded in.",
        ),
    ] = "",
    config: ConfigOption = "",
    namespace: BagNamespaceOption = None,
    run: RunOption = 1,
    tuning: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Decide the situations in a bag again, and show which decisions change."""
    with command_output(as_json) as output:
        given = {"persona": persona, "model": model, "config": config}
        changes = {name: value for name, value in given.items() if value}
        changes |= parse_set_options(
            tuning, (*_SENSOR_REPLAY_NODES, "bag_player") if robot else _DECIDING_NODES
        )
        if bool(robot) != bool(home):
            raise InputError(Place("--home" if robot else "--robot"), "give both, or neither")
        if robot:
            options = {"bag": str(path), "robot": robot, "home": home, "encoder": NO_MODEL}
            if namespace:
                options["bag_namespace"] = namespace
            _replay_sensors(options | changes, output)
        else:
            _replay_decisions(path, namespace, run, changes, output)


def _replay_decisions(
    path: Path, namespace: str | None, run: int, changes: dict[str, str], output: Output
) -> None:
    """Repeat each recorded decision, and show those that change."""
    from ros_value_planner.app.wiring.replay import Replay
    from ros_value_planner.tools.analysis import RunSelector
    from ros_value_planner.tools.bags.bag import Bag
    from ros_value_planner.tools.bags.planner_topics import PlannerTopics

    replayer = Replay(PlannerTopics(Bag(path), namespace), changes, RunSelector(run))
    download(changes.get("model"))
    terminal = Terminal(output.console)

    def show(row: dict[str, Any]) -> None:
        if row["changed"]:
            is_first = not any(earlier["changed"] for earlier in replayer.rows[:-1])
            output.console.print(_side_by_side(row, replayer.headers if is_first else {}))
            terminal.line(None, "why", row["why"], "bold yellow")
            output.console.print()

    try:
        replayer.run(show)
    finally:
        output.result = replayer.as_json()
    result = output.result
    calls = result["model_calls"]
    for text, count in replayer.fallbacks.items():
        terminal.fallback(f"{text} ({count} times)" if count > 1 else text)
    for note in result["notes"]:
        terminal.line(None, "note", note, "bold cyan")
    _show_flaws(output)
    output.say(
        f"{result['changed']} of {result['decisions']} decisions changed, and "
        f"{result['reordered']} more only in what comes later. Model calls: "
        f"{calls['from_the_bag']} answered from the bag, {calls['new']} new, "
        f"{calls['unanswered']} unanswered."
    )


def _show_flaws(output: Output) -> None:
    for flaw in output.result["flaws"]:
        Terminal(output.console).line(None, "partial", flaw, "bold yellow")


def _side_by_side(row: dict[str, Any], headers: dict[str, dict[str, Any]]) -> Table:
    """Return a table with the recorded decision beside the replayed one."""
    table = Table(box=None, expand=True, show_header=bool(headers), pad_edge=False)
    table.add_column(width=7, justify="right", style="dim")
    cells = []
    for side, style in (("recorded", "bold"), ("replayed", "bold cyan")):
        header = headers.get(side, {})
        decided = row[side]
        title = f"{side}: {header.get('persona')}, model {header.get('model')}"
        table.add_column(Text(printable(title)), ratio=1, overflow="fold")
        chosen = printable(decided["chosen"] or "wait")
        cells.append(Text.assemble((chosen, style), "\n", (printable(decided["reason"]), "dim")))
    table.add_row(format_duration(row["time"]), *cells)
    return table


class _DecisionLog:
    """A core that keeps one row for each decision."""

    def __init__(self) -> None:
        self.rows: list[dict[str, Any]] = []

    async def run(self, bus: Bus) -> None:
        bus.subscribe(ports.DECISIONS, self._on_decision)
        await wait_forever()

    def _on_decision(self, decision: Decision) -> None:
        agenda = [subgoal.description for subgoal in decision.agenda]
        row = {
            "stamp": decision.situation.scene.stamp,
            "chosen": agenda[0] if agenda else None,
            "reason": decision.reason,
            "agenda": agenda,
        }
        self.rows.append(row)


def _replay_sensors(options: dict[str, Any], output: Output) -> None:
    """Build a belief from the bag's sensor topics, and show what the robot would decide."""
    from ros_value_planner.tools.bags.bag import Bag

    settings = {
        name: NODES[name].settings.among(options, "option") for name in _SENSOR_REPLAY_NODES
    }
    player_settings = PlayerSettings.among(options, "option")
    bag = Bag(user_path(player_settings.bag))
    player = build_player(player_settings, bag)
    reasoner_settings = ReasonerSettings.among(options)
    download(reasoner_settings.model, reasoner_settings.kind_encoder_name())

    narrator = Narrator(Terminal(output.console), simulated=False)
    decisions = _DecisionLog()
    cores = {name: NODES[name].build(node_settings) for name, node_settings in settings.items()}
    run_in_process(cores | {"bag_player": player, "narrator": CoreGroup(narrator, decisions)})

    report = narrator.log.as_json()
    output.result = {
        "decisions": len(decisions.rows),
        "changed": 0,
        "would_do": decisions.rows,
        "fallbacks": report["fallbacks"],
        "final_state": report["final_state"],
        "final_quantities": report["final_quantities"],
        "partial": bool(bag.flaws),
        "flaws": list(bag.flaws),
    }
    _show_flaws(output)
    output.say(f"{len(decisions.rows)} decision(s) from the sensors. Nothing was sent to a robot.")
