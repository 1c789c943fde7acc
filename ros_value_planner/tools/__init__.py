"""Tools that show, record, analyse and replay a run."""
