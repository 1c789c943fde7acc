"""Value-driven task planning for household robots."""
