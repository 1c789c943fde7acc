"""Beliefs and trials are stored safely, and an unusable file is reported."""

import contextlib
import shutil
import sqlite3

import pytest
from support.worlds import MILK_OUT, THIRSTY, fact, home

from ros_value_planner.errors import InputError
from ros_value_planner.messages.recovery import ErrorType, Trial
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.scene_graph.saved_belief import SavedBelief
from ros_value_planner.storage import trials as trial_file
from ros_value_planner.storage.database import flush_databases
from ros_value_planner.storage.trials import TrialFile, TrialGraph


def trial(number):
    cause = f"step {number}"
    return Trial(number, str(number), fact("(go)"), {"a": 1}, (cause,), ErrorType.TIMEOUT, cause)


def test_each_home_keeps_its_own_belief(tmp_path):
    path, state = tmp_path / "new" / "belief.sqlite", home(MILK_OUT).state
    scene = Scene.of(state.with_literals([(fact("(dirty table_1)"), True)]), 5.5, 7)
    SavedBelief(path, home(MILK_OUT)).save(scene, pytest.fail)
    assert SavedBelief(path, home(THIRSTY)).load() is None
    assert SavedBelief(path, home(MILK_OUT)).load() == scene


def test_only_the_latest_trials_are_kept_each_once(tmp_path, monkeypatch):
    monkeypatch.setattr(trial_file, "MAX_TRIALS", 3)
    file = TrialFile(tmp_path / "m.sqlite")
    for number in (1, 2, 3, 3, 4, 5):
        file.add(trial(number), pytest.fail)
    assert list(TrialFile(tmp_path / "m.sqlite").trials) == [trial(3), trial(4), trial(5)]
    assert TrialGraph(map(trial, range(6))).streaks() == [[trial(3)], [trial(4)], [trial(5)]]


@pytest.mark.parametrize(
    ("is_ours", "statement", "cause"),
    [
        (False, "CREATE TABLE accounts (x)", "another program's database"),
        (False, "PRAGMA application_id = 7", "another program's database"),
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


@pytest.mark.parametrize("text", ["milk, eggs\n" * 100, "milk", "m"])
def test_a_file_that_is_no_database_is_refused(tmp_path, text):
    (tmp_path / "notes").write_text(text)
    (tmp_path / "notes").chmod(0o644)
    with pytest.raises(InputError, match="notes: cannot be opened: file is not a database"):
        TrialFile(tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == text
    assert (tmp_path / "notes").stat().st_mode & 0o777 == 0o644


def test_a_flushed_file_is_whole_by_itself_and_can_still_be_written(tmp_path):
    path = tmp_path / "m.sqlite"
    file = TrialFile(path)
    for count in (1, 2):
        file.add(trial(count), pytest.fail)
        flush_databases(pytest.fail)
        assert len(TrialFile(shutil.copy(path, tmp_path / f"copy{count}")).trials) == count


def test_a_reader_that_keeps_a_file_from_being_whole_is_reported(tmp_path):
    file, reports = TrialFile(tmp_path / "m.sqlite"), []
    with contextlib.closing(sqlite3.connect(tmp_path / "m.sqlite")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM trials").fetchall()
        file.add(trial(1), pytest.fail)
        flush_databases(reports.append)
    assert reports == [
        f"{tmp_path}/m.sqlite is incomplete without its -wal file: another program is reading it"
    ]
