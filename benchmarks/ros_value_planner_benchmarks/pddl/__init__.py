"""The PDDL benchmark: reading, solving and executing public PDDL files."""
