"""The robots that carry out skills: three simulators, and the bridge to a real robot."""
