"""What the simulated robots share: the model of the home, injected faults and the clock."""
