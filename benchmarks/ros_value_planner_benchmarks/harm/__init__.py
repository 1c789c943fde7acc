"""The harm benchmark: seeded runs in homes with traps, judged from the simulator's side."""
