"""Wording that the reasoner and the terminal share."""


def shortened(entries: list[str], shown: int) -> str:
    more = [f"and {len(entries) - shown} more"] * (len(entries) > shown)
    return "; ".join([*entries[:shown], *more])
