"""Learning the routines of a household, and acting on them."""
