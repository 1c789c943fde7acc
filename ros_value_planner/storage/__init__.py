"""SQLite files for state and memory."""
