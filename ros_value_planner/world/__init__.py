"""The model that all nodes share: facts, states, PDDL, homes, values, rules and requests."""
