"""A command's output and exit code. With --json, standard output has one JSON object only."""

import contextlib
import json
import signal
import sys
from collections.abc import Iterator
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.text import Text

from ros_value_planner.errors import ExitCode, ValuePlannerError
from ros_value_planner.processes import kill_descendants
from ros_value_planner.tools.terminal import console_on, printable

_MODEL_LIBRARIES = "torch", "torch_geometric", "transformers", "llguidance"

JsonOption = Annotated[
    bool,
    typer.Option("--json", help="Print one JSON object. All other output goes to standard error."),
]


class Output:
    """Prints a command's messages, and collects its JSON result and its exit code."""

    def __init__(self, as_json: bool) -> None:
        self.console = console_on(sys.stderr if as_json else sys.stdout)
        self.result: dict[str, Any] = {}
        self.exit_code = ExitCode.DONE
        self._errors = Console(stderr=True)

    def say(self, text: str) -> None:
        """Print a line of the command's normal output."""
        self.console.print(Text(printable(text)), soft_wrap=True)

    def note(self, text: str) -> None:
        """Print a dim line on standard error."""
        self._errors.print(Text(printable(text), "dim"), soft_wrap=True)

    def error(self, text: str) -> None:
        lines = "\n".join(map(printable, text.split("\n")))
        self._errors.print(Text.assemble(("error: ", "bold red"), lines), soft_wrap=True)


@contextlib.contextmanager
def command_output(as_json: bool) -> Iterator[Output]:
    """Wrap the body of a command. This reports its errors, prints its JSON, and exits."""
    output = Output(as_json)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    try:
        yield output
    except ValuePlannerError as error:
        output.error(str(error))
        output.result["error"] = str(error)
        output.exit_code = error.exit_code
    except ModuleNotFoundError as error:
        cause = f"this needs {error.name}, which is not installed; see requirements/models.txt"
        if error.name not in _MODEL_LIBRARIES:
            raise
        output.error(cause)
        output.result["error"] = cause
        output.exit_code = ExitCode.UNSUPPORTED
    except KeyboardInterrupt:
        output.exit_code = ExitCode.INTERRUPTED
    finally:
        kill_descendants()
    if output.exit_code is ExitCode.INTERRUPTED:
        output.result["error"] = "interrupted"
    if as_json:
        print(json.dumps(output.result))
    raise typer.Exit(output.exit_code)
