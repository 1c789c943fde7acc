"""The records that nodes exchange, their ports, and the bus that carries them.

A record is a dataclass with the same fields as its ROS interface. The files in msg/, srv/ and
action/ describe each field.
"""
