"""Weights from set_persona outlive the reasoner."""

import asyncio

import pytest
from support.worlds import write

from ros_value_planner.app.settings import ReasonerSettings
from ros_value_planner.app.wiring.cores import NODES
from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Latest
from ros_value_planner.messages.decisions import PersonaChange


class Launch:
    """Start a reasoner, give it `weights` if there are any, and stop it."""

    def __init__(self, folder, persona, weights=None):
        self._weights, self.notes = weights, []
        settings = ReasonerSettings(model="none", persona=str(persona), state_folder=str(folder))
        run_in_process({"value_reasoner": NODES["value_reasoner"].build(settings), "user": self})

    async def run(self, bus):
        persona = Latest(bus, ports.PERSONA)
        bus.subscribe(ports.FALLBACKS, lambda fallback: self.notes.append(fallback.detail))
        if self._weights:
            await bus.call(ports.SET_PERSONA, PersonaChange(self._weights))
        await asyncio.sleep(1)
        self.persona = persona.message


def test_a_changed_persona_survives_every_restart(tmp_path):
    changed = Launch(tmp_path, "steward", {"hedonism": 3, "stewardship": 1})
    assert (changed.persona.name, changed.persona.weights["hedonism"]) == (
        "steward, adjusted",
        0.75,
    )
    for _ in range(2):
        again = Launch(tmp_path, "steward")
        assert again.persona == changed.persona
        assert again.notes == ["the weights from set_persona still replace those of 'steward'"]


def test_refused_weights_are_not_kept(tmp_path):
    Launch(tmp_path, "steward", {"fame": 1})
    again = Launch(tmp_path, "steward")
    assert (again.persona.name, again.notes) == ("steward", [])


def test_another_persona_wins_and_the_change_does_not_come_back(tmp_path):
    Launch(tmp_path, "steward", {"hedonism": 1})
    other, first = Launch(tmp_path, "carer"), Launch(tmp_path, "steward")
    assert (other.persona.name, first.persona.name, first.notes) == ("carer", "steward", [])
    assert "set_persona gave to 'steward' are dropped, as the persona 'carer'" in other.notes[0]


def test_an_edited_persona_file_wins(tmp_path):
    Launch(tmp_path, write(tmp_path, "me.yaml", "weights: {stewardship: 1}"), {"hedonism": 1})
    edited = Launch(tmp_path, write(tmp_path, "me.yaml", "weights: {stewardship: 4, hedonism: 1}"))
    assert edited.persona.weights["hedonism"] == pytest.approx(0.2)
    assert "are dropped" in edited.notes[0]
