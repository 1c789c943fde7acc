"""The execution_monitor node. Start reading at executive.py."""
