"""The worlds of the pyrobosim benchmark."""

import pytest

from ros_value_planner.errors import InputError, Place
from ros_value_planner.world.homes.pyrobosim_world import bundled_world, load_world
from ros_value_planner_benchmarks.pyrobosim import episode

EPISODE = episode.Episode(bundled_world("test_world"), seed=1, rate=0.2)


@pytest.mark.slow
def test_the_world_that_was_seen_to_fit_is_the_one_that_is_run(monkeypatch):
    worlds = []

    def load(path, seed):
        worlds.append(load_world(path, seed))
        return worlds[-1]

    monkeypatch.setattr(episode, "load_world", load)
    monkeypatch.setattr(episode, "MINUTES", 2)
    row = episode.run_episode(EPISODE)
    assert (len(worlds), row["reached"] > 0, row["false_successes"]) == (1, True, 0)


def test_a_world_that_never_fits_is_named_with_its_seed(tmp_path, monkeypatch):
    def refuse(path, seed):
        raise InputError(Place(str(path)), "no room")

    monkeypatch.setattr(episode, "load_world", refuse)
    with pytest.raises(InputError, match=r"test_world\.yaml: scattered with seed 1: no room"):
        episode.load_scattered_world(EPISODE, tmp_path / "world.yaml")
