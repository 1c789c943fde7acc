"""Reading and checking what a person asks for. The package `scheduling` then plans it."""
