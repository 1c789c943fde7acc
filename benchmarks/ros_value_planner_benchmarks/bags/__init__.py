"""The bags benchmark: reading, replaying and analysing bags."""
