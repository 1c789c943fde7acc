"""The entry point of the value-planner command."""

import signal


def main() -> None:
    """Run the command that the program's arguments name."""
    # Until a command has something to clean up, Ctrl-C just ends the process, with no traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    from ros_value_planner.app.commands.app import app

    app()
