"""Random damage to text, YAML and bytes, for seeded fuzz tests."""

import copy
import json
import re

from ros_value_planner.files import parse_yaml

_WORD = re.compile(r"[\w?.:-]+|\s+|.", re.DOTALL)
ODD_WORDS = (
    *("", "0", "-1", "1e999", "1e308", "1e-320", "nan", "9" * 400, "9" * 5000, "0.5", "²", "٣"),
    *("?x", "?", "-", "=", "()", "(", ")", "(and)", "(or)", "(not)", "(/ 1 0)", "(either a b)"),
    *("(forall (?x) ())", "(when)", "(= ?x ?x)", "object", "number", "?duration", "(total-cost)"),
    *("{", "}", "{}", "{0}", "{x!r:9}", "$", "${", "%s", "*", "[", "\\", "'", '"', "/", "~", ".."),
    *("true", "24:00", "é", "\u200b", "\x85", "\n", " ", ",", "|", "= 1", "=[]", "=x[1e999]"),
)
ODD_VALUES = None, [], {}, [None], [[]], [{}], ["a", "a"], {"a": None}, {"": ""}, {"a": ["b"]}


def damaged_text(text, rng):
    """Insert, replace or delete a few words."""
    words = _WORD.findall(text)
    for _ in range(rng.choice((1, 1, 2, 3))):
        start, other = (rng.randrange(len(words) + 1) for _ in range(2))
        new = rng.choice(([rng.choice(ODD_WORDS)], words[other : other + rng.choice((1, 1, 6))]))
        words[start : start + rng.choice((0, 1, 1, 1, 4))] = new
    return "".join(words)


def damaged_yaml(text, rng):
    """Change one key or value. The result is valid JSON and YAML, so it gets past the parser."""
    root = [parse_yaml(text, "sample").data]
    slots = list(_slots(root))
    (owner, key), (other, other_key) = rng.choice(slots), rng.choice(slots)
    match rng.randrange(7):
        case 0 if owner is not root:
            del owner[key]
        case 1 if isinstance(owner, dict):
            owner[str(rng.choice((other_key, rng.choice(ODD_WORDS))))] = owner.pop(key)
        case 2:
            owner[key] = copy.deepcopy(other[other_key])
        case 3 | 4 if isinstance(owner[key], str):
            owner[key] = damaged_text(owner[key], rng)
        case _:
            owner[key] = rng.choice(rng.choice((ODD_VALUES, ODD_WORDS)))
    return json.dumps(root[0], indent=1)


def _slots(owner):
    """Yield the container and the key of every value in nested data."""
    for key in owner if isinstance(owner, dict) else range(len(owner)):
        yield owner, key
        if isinstance(owner[key], dict | list):
            yield from _slots(owner[key])


def damaged_bytes(data, rng):
    """Overwrite a few runs of bytes, and sometimes cut off the end."""
    data = bytearray(data)
    for _ in range(rng.choice((1, 1, 2, 8))):
        start, length = rng.randrange(len(data) + 1), rng.choice((1, 1, 1, 4, 8, 64))
        new = rng.choice((rng.randbytes(length), b"\xff" * length, bytes(length), b"\x01"))
        data[start : start + (len(new) if rng.random() < 0.9 else length)] = new
    return bytes(data[: rng.randrange(len(data))] if rng.random() < 0.1 else data)
