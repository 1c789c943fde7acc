"""Wording that the reasoner and the terminal share."""


def shortened(entries: list[str], shown: int) -> str:
    """Join the first `shown` entries with semicolons, and say how many more there are."""
    parts = entries[:shown]
    if len(entries) > shown:
        parts.append(f"and {len(entries) - shown} more")
    return "; ".join(parts)
