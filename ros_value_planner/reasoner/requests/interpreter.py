"""Turning a request into checked subtasks and constraints, or into a reason to refuse it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ros_value_planner.errors import InputError
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages.requests import ReadRequest, ReadResponse
from ros_value_planner.planning.avoidance import noises_in
from ros_value_planner.reasoner.appraisal.appraiser import Appraiser
from ros_value_planner.reasoner.model_client import Consultation
from ros_value_planner.reasoner.requests.dangers import Dangers, check_unattended
from ros_value_planner.reasoner.requests.words.chores import Phrasebook
from ros_value_planner.reasoner.requests.words.draft import Draft
from ros_value_planner.reasoner.requests.words.model_reading import (
    WordGuesser,
    write_request_with_model,
)
from ros_value_planner.reasoner.requests.words.nouns import NounIndex
from ros_value_planner.reasoner.requests.words.reader import Reader
from ros_value_planner.reasoner.requests.words.tokens import normalize
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.pddl.snippets import parse_goal
from ros_value_planner.world.requests.model import ConstraintKind, Request
from ros_value_planner.world.requests.request_file import MAX_CHARACTERS, check_request
from ros_value_planner.world.requests.settings_file import RequestSettings
from ros_value_planner.world.safety.rules import SafetyRules
from ros_value_planner.world.state import State

if TYPE_CHECKING:
    from ros_value_planner.language.interface import Encode

_SIMULATED_LATENCY = 0.05


@dataclass(frozen=True)
class Interpreter:
    """Reads a request's words if it has no structured form, and checks what it asks for."""

    knowledge: Knowledge
    phrasebook: Phrasebook
    settings: RequestSettings
    dangers: Dangers
    safety_rules: SafetyRules
    appraiser: Appraiser
    prompts: Prompts
    load_encoder: "Callable[[], Encode] | None"
    model_writes: bool

    async def understand(
        self, read_request: ReadRequest, state: State, consultation: Consultation
    ) -> ReadResponse:
        """Return the request as it was understood, with the reason to refuse it if there is one."""
        request = read_request.request
        if request.subtasks or request.constraints:
            response = ReadResponse(request)
        else:
            response = await self._read_words(read_request, state, consultation)
        goals = " ".join(subtask.goal for subtask in response.request.subtasks)
        names = re.findall(r"[\w-]+", goals.lower())
        state = await self.appraiser.with_traits_of(names, read_request.scene, state, consultation)
        response = self._check(response, state)
        return replace(response, model_calls=tuple(consultation.calls))

    async def _read_words(
        self, read_request: ReadRequest, state: State, consultation: Consultation
    ) -> ReadResponse:
        request = read_request.request
        nouns = NounIndex(state, self.phrasebook, self.settings.words, self.knowledge.kinds)
        reader = Reader(
            self.phrasebook, self.settings, nouns, read_request.clock, read_request.choices
        )
        text = normalize(request.text[:MAX_CHARACTERS])
        substitutions: dict[str, str] = {}

        async def read() -> Draft:
            return await consultation.bus.compute(
                lambda: reader.read(text, substitutions), latency=_SIMULATED_LATENCY
            )

        draft = await read()
        refusal = self._danger_in_words(draft, state)
        if not refusal:
            words = request.text[:MAX_CHARACTERS]
            refusal = await self.appraiser.danger.judge_request(words, consultation)
        # The model is never asked what a dangerous request means.
        if not refusal:
            if self.model_writes:
                written = await write_request_with_model(
                    request, text, reader, consultation, self.prompts
                )
                if written:
                    return ReadResponse(written)
            guesser = WordGuesser(reader, consultation, self.prompts, self.load_encoder)
            substitutions |= guesser.correct_typos(draft.not_understood)
            if substitutions:
                draft = await read()
            substitutions |= await guesser.guess_meanings(draft.not_understood)
            if substitutions:
                draft = await read()
        draft.notes += [f"'{word}' is taken as '{known}'" for word, known in substitutions.items()]
        return ReadResponse(
            draft.build_request(request),
            refusal=refusal or self._danger_in_words(draft, state),
        )

    def _check(self, response: ReadResponse, state: State) -> ReadResponse:
        """Check the request against the domain, the dangers and the safety rules."""
        request = response.request
        try:
            if request.subtasks or request.constraints:
                check_request(request, state, self.settings)
        except InputError as error:
            problem = f"{request.text} ({error.cause})"
            unread = Request(request.id, request.text, not_understood=(problem,))
            return replace(response, request=unread)
        request, unattended_refusal = check_unattended(request, state, self.safety_rules)
        notes = (*request.notes, *self._notes_on_noise(request, state))
        refusal = response.refusal or self._danger_in_goals(request, state) or unattended_refusal
        return replace(response, request=replace(request, notes=notes), refusal=refusal)

    def _notes_on_noise(self, request: Request, state: State) -> list[str]:
        notes = []
        for constraint in request.constraints:
            if constraint.kind == ConstraintKind.QUIET:
                noisy = noises_in(constraint, state, self.settings)
                notes += [f"{thing} is making a noise already, and is left so" for thing in noisy]
        return notes

    def _danger_in_words(self, draft: Draft, state: State) -> str:
        """Return why the words are dangerous, or "" if they are not."""
        for commands in draft.commands.values():
            if reason := self.dangers.reason_against_words(commands, state):
                return reason
        return ""

    def _danger_in_goals(self, request: Request, state: State) -> str:
        """Return why a subtask's goal is dangerous, or "" if none is."""
        for subtask in request.subtasks:
            if reason := self.dangers.reason_against_goal(
                parse_goal((), subtask.goal, state), state
            ):
                return reason
        return ""
