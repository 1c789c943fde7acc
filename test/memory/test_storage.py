import contextlib
import sqlite3

import pytest
from support.worlds import MILK_OUT, THIRSTY, fact, home

from ros_value_planner.errors import InputError
from ros_value_planner.memory import trials as trial_file
from ros_value_planner.memory.saved_belief import SavedBelief
from ros_value_planner.memory.trials import Experience, TrialFile
from ros_value_planner.messages.records import ErrorType, Scene, Trial


def trial(number):
    cause = f"step {number}"
    return Trial(number, str(number), fact("(go)"), {"a": 1}, (cause,), ErrorType.TIMEOUT, cause)


def test_each_home_keeps_its_own_belief(tmp_path):
    path, state = tmp_path / "new" / "belief.sqlite", home(MILK_OUT).state
    scene = Scene.of(state.with_literals([(fact("(dirty table_1)"), True)]), 5.5, 7)
    SavedBelief(path, state).save(scene, pytest.fail)
    assert SavedBelief(path, home(THIRSTY).state).load() is None
    assert SavedBelief(path, home(MILK_OUT).state).load() == scene


def test_only_the_latest_trials_are_kept_each_once(tmp_path, monkeypatch):
    monkeypatch.setattr(trial_file, "MAX_TRIALS", 3)
    file = TrialFile(tmp_path / "m.sqlite")
    for number in (1, 2, 3, 3, 4, 5):
        file.add(trial(number), pytest.fail)
    assert list(TrialFile(tmp_path / "m.sqlite").trials) == [trial(3), trial(4), trial(5)]
    assert Experience(map(trial, range(6))).streaks() == [[trial(3)], [trial(4)], [trial(5)]]


@pytest.mark.parametrize(
    ("is_ours", "statement", "cause"),
    [
        (False, "CREATE TABLE accounts (x)", "another program's database"),
        (True, "PRAGMA user_version = 2", "reads format version 1, not 2"),
        (True, "INSERT INTO trials VALUES (1, 'a', '{')", "damaged"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_left_alone(tmp_path, is_ours, statement, cause):
    path = tmp_path / "m.sqlite"
    if is_ours:
        TrialFile(path)
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(statement)
        before = list(database.iterdump())
        with pytest.raises(InputError, match=f"m.sqlite: .*{cause}"):
            TrialFile(path)
        assert list(database.iterdump()) == before


def test_a_file_that_is_no_database_is_refused(tmp_path):
    (tmp_path / "notes").write_text("milk, eggs\n" * 100)
    with pytest.raises(InputError, match="notes: cannot be opened: file is not a database"):
        TrialFile(tmp_path / "notes")
