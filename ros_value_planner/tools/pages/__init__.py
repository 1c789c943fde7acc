"""The report and the live page, which share their views."""
