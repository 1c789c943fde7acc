"""Facts, states, PDDL and homes."""
