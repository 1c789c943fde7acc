"""The value_reasoner node. It decides what to do, and it reads and schedules requests."""
