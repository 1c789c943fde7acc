"""The application: settings, the wiring of nodes, and the commands."""
