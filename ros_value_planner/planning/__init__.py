"""Search, relaxation and plan constraints, shared by the reasoner, grounder and monitor."""
