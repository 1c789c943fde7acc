"""Reading a request from plain words."""
