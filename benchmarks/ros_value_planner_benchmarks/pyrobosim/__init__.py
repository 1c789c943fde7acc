"""The pyrobosim benchmark: runs of the robot in pyrobosim, with injected failures."""
