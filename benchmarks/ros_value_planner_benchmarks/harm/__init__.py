"""The harm benchmark: seeded runs in homes with dangers, judged from the simulator's state.

Here a *trap* is a danger that is planted in a home, such as a cat in the washing machine.
"""
