"""The commands of value-planner."""

import typer

from ros_value_planner.cli.analyze import analyze
from ros_value_planner.cli.ask import ask
from ros_value_planner.cli.bench import bench
from ros_value_planner.cli.check import check
from ros_value_planner.cli.control import approve, cancel, pause, resume, status, veto
from ros_value_planner.cli.execute import execute
from ros_value_planner.cli.generate import generate
from ros_value_planner.cli.install_gazebo import install_gazebo
from ros_value_planner.cli.page import page
from ros_value_planner.cli.persona import persona
from ros_value_planner.cli.plan import plan
from ros_value_planner.cli.replay import replay
from ros_value_planner.cli.run import run
from ros_value_planner.cli.save import save
from ros_value_planner.cli.train import train
from ros_value_planner.cli.where import where
from ros_value_planner.cli.why import why

app = typer.Typer(
    name="value-planner",
    help="A household robot decides what is worth doing, does it, and says why.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
_CONTROLS = ask, page, status, why, pause, resume, cancel, approve, veto
_TOOLS = check, save, generate, train, bench, install_gazebo
for command in (run, *_CONTROLS, analyze, replay, where, persona, plan, execute, *_TOOLS):
    app.command()(command)
