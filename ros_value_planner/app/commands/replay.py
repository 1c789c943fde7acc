"""value-planner replay"""

from pathlib import Path
from typing import Annotated, Any

import typer
from rich.table import Table
from rich.text import Text

from ros_value_planner.app.commands.analyze import BagArgument, BagNamespaceOption, RunOption
from ros_value_planner.app.commands.models import download
from ros_value_planner.app.commands.output import ConfigOption, JsonOption, Output, command_output
from ros_value_planner.app.commands.tuning import TuningOption, tuned
from ros_value_planner.app.settings import PlayerSettings, ReasonerSettings
from ros_value_planner.app.wiring.cores import NODES
from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.app.wiring.onlookers import build_player
from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import user_path
from ros_value_planner.language.port import NO_MODEL
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Accompanied, Bus, forever
from ros_value_planner.messages.decisions import Decision
from ros_value_planner.tools.narrator import Narrator
from ros_value_planner.tools.terminal import Terminal, clock, printable

_AS_RECORDED = "as recorded"
_THINKERS = ports.REASONER, ports.GROUNDER
_WATCHERS = ports.SCENE_GRAPH, *_THINKERS, "bag_player"


def replay(
    path: BagArgument,
    persona: Annotated[
        str,
        typer.Option(metavar="NAME|FILE|TEXT", show_default=_AS_RECORDED, help="Whose values."),
    ] = "",
    model: Annotated[
        str,
        typer.Option(metavar="NAME|DIR|URL|none", show_default=_AS_RECORDED, help="Which model."),
    ] = "",
    robot: Annotated[
        str,
        typer.Option(metavar="FILE", show_default=False, help="Read its facts from sensor topics."),
    ] = "",
    home: Annotated[
        str, typer.Option(metavar="NAME|FILE", show_default=False, help="With --robot: its home.")
    ] = "",
    config: ConfigOption = "",
    namespace: BagNamespaceOption = None,
    run: RunOption = 1,
    tuning: TuningOption = None,
    as_json: JsonOption = False,
) -> None:
    """Put a bag's situations to the reasoner again, and show which decisions change."""
    with command_output(as_json) as output:
        given = {"persona": persona, "model": model, "config": config}
        changes = {name: value for name, value in given.items() if value}
        changes |= tuned(tuning, _WATCHERS if robot else _THINKERS)
        if bool(robot) != bool(home):
            raise InputError(Place("--home" if robot else "--robot"), "give both, or neither")
        if robot:
            own = {"bag": str(path), "robot": robot, "home": home, "encoder": NO_MODEL}
            _from_sensors(
                own | ({"bag_namespace": namespace} if namespace else {}) | changes, output
            )
        else:
            _from_decisions(path, namespace, run, changes, output)


def _from_decisions(
    path: Path, namespace: str | None, run: int, changes: dict[str, str], output: Output
) -> None:
    from ros_value_planner.app.wiring.replay import Replay
    from ros_value_planner.tools.bags.bag import Bag
    from ros_value_planner.tools.bags.our_topics import OurTopics
    from ros_value_planner.tools.runs import Runs

    again = Replay(OurTopics(Bag(path), namespace), changes, Runs(run))
    download(changes.get("model"))

    def show(row: dict[str, Any]) -> None:
        if row["changed"]:
            is_first = not any(earlier["changed"] for earlier in again.rows[:-1])
            output.console.print(_side_by_side(row, again.heads if is_first else {}))
            Terminal(output.console).line(None, "why", row["why"], "bold yellow")
            output.console.print()

    try:
        again.run(show)
    finally:
        result = output.result = again.as_json()
    terminal, calls = Terminal(output.console), result["model_calls"]
    for text, count in again.fallbacks.items():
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


def _side_by_side(row: dict[str, Any], heads: dict[str, dict[str, Any]]) -> Table:
    table = Table(box=None, expand=True, show_header=bool(heads), pad_edge=False)
    table.add_column(width=7, justify="right", style="dim")
    cells = []
    for side, style in (("recorded", "bold"), ("replayed", "bold cyan")):
        head, decided = heads.get(side, {}), row[side]
        title = f"{side}: {head.get('persona')}, model {head.get('model')}"
        table.add_column(Text(printable(title)), ratio=1, overflow="fold")
        chosen = printable(decided["chosen"] or "wait")
        cells.append(Text.assemble((chosen, style), "\n", (printable(decided["reason"]), "dim")))
    table.add_row(clock(row["time"]), *cells)
    return table


class _Minutes:
    def __init__(self) -> None:
        self.rows: list[dict[str, Any]] = []

    async def run(self, bus: Bus) -> None:
        bus.subscribe(ports.DECISIONS, self._take)
        await forever()

    def _take(self, decision: Decision) -> None:
        agenda = [subgoal.description for subgoal in decision.agenda]
        about = {"stamp": decision.situation.scene.stamp, "chosen": next(iter(agenda), None)}
        self.rows.append(about | {"reason": decision.reason, "agenda": agenda})


def _from_sensors(options: dict[str, Any], output: Output) -> None:
    from ros_value_planner.tools.bags.bag import Bag

    settings = {name: NODES[name].settings.among(options, "option") for name in _WATCHERS[:-1]}
    playing = PlayerSettings.among(options, "option")
    player = build_player(playing, bag := Bag(user_path(playing.bag)))
    reasoning = ReasonerSettings.among(options)
    download(reasoning.model, reasoning.kind_encoder_name())
    narrator, minutes = Narrator(Terminal(output.console), simulated=False), _Minutes()
    cores = {name: NODES[name].build(own) for name, own in settings.items()}
    run_in_process(cores | {"bag_player": player, "narrator": Accompanied(narrator, minutes)})
    told = narrator.log.as_json()
    output.result = {"decisions": len(minutes.rows), "changed": 0, "would_do": minutes.rows}
    output.result |= {key: told[key] for key in ("fallbacks", "final_state", "final_quantities")}
    output.result |= {"partial": bool(bag.flaws), "flaws": list(bag.flaws)}
    _show_flaws(output)
    output.say(f"{len(minutes.rows)} decision(s) from the sensors. Nothing was sent to a robot.")
