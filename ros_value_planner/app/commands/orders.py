"""The command `orders`, which lists or withdraws the standing orders of a running robot."""

from typing import Annotated

import typer

from ros_value_planner.app.commands.control import connect, report
from ros_value_planner.app.commands.options import DomainIdOption, NamespaceOption
from ros_value_planner.app.commands.output import JsonOption, command_output
from ros_value_planner.messages import ports
from ros_value_planner.messages.common import Empty
from ros_value_planner.messages.standing_orders import WithdrawOrder
from ros_value_planner.tools.order_log import order_json, order_lines, reminder_json, reminder_line
from ros_value_planner.tools.terminal import Terminal


def orders(
    withdraw: Annotated[
        str | None,
        typer.Option(
            metavar="ID|all", show_default=False, help="Withdraw this order, or all of them."
        ),
    ] = None,
    namespace: NamespaceOption = "/",
    domain_id: DomainIdOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the standing orders and the latest reminders, or withdraw an order."""
    with command_output(as_json) as output, connect(namespace, domain_id, output) as call:
        if withdraw is not None:
            report(call(ports.WITHDRAW_ORDER, WithdrawOrder(withdraw)), output)
            return
        standing = call(ports.LIST_ORDERS, Empty()).standing
        output.result = {
            "standing_orders": list(map(order_json, standing.orders)),
            "reminders": list(map(reminder_json, standing.reminders)),
        }
        terminal = Terminal(output.console)
        terminal.lines(None, map(reminder_line, standing.reminders))
        for order in standing.orders:
            terminal.lines(None, order_lines(order))
        if not standing.orders:
            output.say("There are no standing orders.")
