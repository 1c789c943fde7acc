"""The command `page`, which serves the live page for running nodes."""

import asyncio
from typing import Annotated

import typer

from ros_value_planner.app.commands.connection import join_domain
from ros_value_planner.app.commands.options import DomainIdOption, NamespaceOption
from ros_value_planner.app.commands.output import JsonOption, command_output
from ros_value_planner.app.settings import AUTO, PageSettings, Settings
from ros_value_planner.app.wiring.cores import NodeSpec
from ros_value_planner.app.wiring.tools import build_page
from ros_value_planner.errors import ExitCode


def page(
    address: Annotated[
        str,
        typer.Option(
            metavar="[HOST:]PORT",
            show_default="a free port on loopback",
            help="Serve the page at this address.",
        ),
    ] = AUTO,
    namespace: NamespaceOption = "/",
    domain_id: DomainIdOption = None,
    as_json: JsonOption = False,
) -> None:
    """Serve the live page for running nodes, until Ctrl-C."""
    with command_output(as_json) as output:
        core = build_page(PageSettings(page_address=address), output.console.file)
        join_domain(namespace, domain_id, output)
        from ros_value_planner.ros.command_clients import checked_namespace
        from ros_value_planner.ros.core_node import host

        arguments = ["--ros-args", "-r", f"__ns:={checked_namespace(namespace)}"]
        spec = NodeSpec(Settings, lambda _: core)
        output.exit_code = asyncio.run(host("live_page", spec, arguments, ExitCode.DONE))
