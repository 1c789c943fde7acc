"""Safety rules: what no plan may do, and what counts as a hazard."""
