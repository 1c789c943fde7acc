"""`bench household`: a month with residents whose preferences and routines are hidden."""
