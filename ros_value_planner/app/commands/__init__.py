"""The `value-planner` program. `app.py` lists its commands.

A command's docstring is its help text. Each command imports ROS and other heavy libraries inside
its functions, so that the program starts quickly.
"""
