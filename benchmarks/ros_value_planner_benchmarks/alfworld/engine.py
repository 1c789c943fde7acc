"""Runs ALFWorld's engine in another Python. It answers each line of JSON with a line of JSON.

It cannot share our environment, because its `fast_downward` package would replace our planner's.
"""

import json
import os
import sys


def main() -> None:
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # Its planner prints to standard output, which must carry only replies.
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
