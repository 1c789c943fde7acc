"""The notes that tell the user how a home file was understood. They are short in any home."""

import difflib
from collections import defaultdict
from collections.abc import Collection, Sequence

_NAMES_SHOWN = 10
# An unknown kind that is at least this similar to a known one may be a misspelling.
_MISSPELLING_SIMILARITY = 0.75


class Remarks:
    """Collects the objects that each remark applies to, so that it is made only once."""

    def __init__(self) -> None:
        self._names: dict[str, list[str]] = defaultdict(list)

    def add(self, remark: str, name: str) -> None:
        self._names[remark].append(name)

    def notes(self) -> list[str]:
        return [
            f"{remark}: {_listing(names[:_NAMES_SHOWN], len(names))}"
            for remark, names in self._names.items()
        ]


def unknown_kinds_note(kinds: Sequence[str], known: Collection[str]) -> str:
    """Name some of the unknown kinds. Those with the letters of a known kind come first."""
    known_letters = set(map(_letters, known))
    ordered = sorted(kinds, key=lambda kind: _letters(kind) not in known_letters)
    shown = [_with_suggestion(kind, known) for kind in ordered[:_NAMES_SHOWN]]
    listing = _listing(shown, len(kinds))
    return f"of no known kind, so a model or a person must say what it is: {listing}"


def _letters(kind: str) -> str:
    return "".join(sorted(kind.replace("-", "_")))


def _with_suggestion(kind: str, known: Collection[str]) -> str:
    similar = difflib.get_close_matches(kind, known, n=1, cutoff=_MISSPELLING_SIMILARITY)
    return f"{kind} (not {similar[0]}?)" if similar else kind


def _listing(shown: Sequence[str], total: int) -> str:
    text = ", ".join(shown)
    return f"{text} and {total - len(shown)} more" if total > len(shown) else text
