"""The pddl_grounder node, which turns a goal into a validated plan.

A request goes from `core`, which applies the rules, to `planner`, which chooses how to search: in
this process, in `anytime_search` or with one of the `engines`.
"""
