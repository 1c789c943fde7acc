"""Scheduling the open requests: the behaviour forest, applied to work in a home.

`scheduler.py` turns the requests and the rules into a `SchedulingProblem`. `forest_builder.py`
makes a tree for each subtask, with the subplans from `proposals.py`. The coordinator chooses one
subplan from each tree, and `joint_check.py` tests that choice by laying it out in a timetable. If
no choice works, `conflicts.py` finds what conflicts and what to offer.
"""
