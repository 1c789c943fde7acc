"""Speed: grounding against a whole-problem planner, and what grows with the home."""
