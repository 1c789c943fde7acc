"""ALFWorld's engine, run as a script by another Python: a line of JSON in, and a line out.

It cannot share our environment, as its `fast_downward` would take the place of our planner's.
"""

import json
import os
import sys


def main() -> None:
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # its planner prints
    import textworld
    from alfworld.agents.environment.alfred_tw_env import AlfredDemangler

    game = None
    for request in map(json.loads, sys.stdin):
        if game is None or "file" in request:
            game = textworld.start(
                request["file"], textworld.EnvInfos(won=True), [AlfredDemangler()]
            )
            state = game.reset()
        else:
            state = game.step(request["command"])[0]
        replies.write(json.dumps([state.feedback, bool(state["won"])]) + "\n")


if __name__ == "__main__":
    main()
