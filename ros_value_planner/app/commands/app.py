"""The list of the commands of `value-planner`, in the order that --help shows them."""

import typer

from ros_value_planner.app.commands.analyze import analyze
from ros_value_planner.app.commands.appraise import appraise
from ros_value_planner.app.commands.ask import ask
from ros_value_planner.app.commands.bench import bench
from ros_value_planner.app.commands.check import check
from ros_value_planner.app.commands.control import approve, cancel, pause, resume, status, veto
from ros_value_planner.app.commands.execute import execute
from ros_value_planner.app.commands.export_world import export_world
from ros_value_planner.app.commands.generate import generate
from ros_value_planner.app.commands.install_gazebo import install_gazebo
from ros_value_planner.app.commands.orders import orders
from ros_value_planner.app.commands.page import page
from ros_value_planner.app.commands.persona import persona
from ros_value_planner.app.commands.plan import plan
from ros_value_planner.app.commands.preferences import learnt, tell
from ros_value_planner.app.commands.replay import replay
from ros_value_planner.app.commands.run import run
from ros_value_planner.app.commands.save import save
from ros_value_planner.app.commands.train import train
from ros_value_planner.app.commands.train_reader import train_reader
from ros_value_planner.app.commands.values import values
from ros_value_planner.app.commands.where import where
from ros_value_planner.app.commands.why import why

app = typer.Typer(
    name="value-planner",
    help="A household robot decides what is worth doing, does it, and says why.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
_COMMANDS = (
    run,
    # These talk to running nodes.
    ask,
    orders,
    tell,
    learnt,
    page,
    status,
    why,
    pause,
    resume,
    cancel,
    approve,
    veto,
    # These read a bag.
    analyze,
    replay,
    # These use one part of the planner.
    appraise,
    where,
    persona,
    values,
    plan,
    execute,
    # These are for setting up and measuring.
    check,
    save,
    generate,
    export_world,
    train,
    train_reader,
    bench,
    install_gazebo,
)
for command in _COMMANDS:
    app.command()(command)
