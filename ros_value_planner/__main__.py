"""This makes `python -m ros_value_planner` the same as `value-planner`."""

from ros_value_planner.app.commands.main import main

main()
