"""Accepting requests, following their timetable, and judging whether they are met."""
