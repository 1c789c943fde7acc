"""The handlers of the executive. executive.py lists them in order."""
