"""The embedded robot, a symbolic simulator that needs no other program."""
