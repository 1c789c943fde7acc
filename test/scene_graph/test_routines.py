"""What is in use, what will be needed, and where a thing is, from the household's routines."""

import pytest
from support.loop import run_home

LOUNGE = """\
robot: {room: hall}
rooms:
  hall:
    charger_1:
    table_1:
  lounge:
    resident_1:
    sofa_1:
    bookshelf_1: {on_top: [book_1]}
passages:
  - {between: [hall, lounge], seconds: 10}
needs:
  resident_1: {hunger: 0, thirst: 0, boredom: 0}
"""
BOOK_TAKEN = """\
script:
  - after: 30
    then: (and (not (on_surface book_1 bookshelf_1)) (on_surface book_1 {}))
    says: someone takes the book
"""
READER_LEAVES = """\
  - after: 300
    then: (and (not (in_room resident_1 lounge)) (in_room resident_1 hall))
    says: the reader leaves
"""


@pytest.mark.parametrize(
    ("script", "is_tidied"),
    [
        (BOOK_TAKEN.format("sofa_1"), False),
        (BOOK_TAKEN.format("sofa_1") + READER_LEAVES, True),
        (BOOK_TAKEN.format("table_1"), True),
    ],
)
def test_the_robot_tidies_a_book_only_when_nobody_is_with_it(script, is_tidied):
    state = run_home(LOUNGE + script, minutes=10).result["final_state"]
    assert ("(on_surface book_1 bookshelf_1)" in state) == is_tidied
