"""Reading, replaying and analysing bags."""
