"""Turning a request into checked subtasks and constraints, or into a reason to refuse it."""

import datetime
import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ros_value_planner.errors import InputError
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages.requests import FollowUp, ReadRequest, ReadResponse
from ros_value_planner.planning.avoidance import noises_in
from ros_value_planner.reasoner.appraisal.appraiser import Appraiser
from ros_value_planner.reasoner.model_client import Consultation
from ros_value_planner.reasoner.requests.dangers import Dangers, check_unattended
from ros_value_planner.reasoner.requests.linking.chores import Phrasebook
from ros_value_planner.reasoner.requests.linking.commands import commands_by_sentence
from ros_value_planner.reasoner.requests.linking.composer import Setting
from ros_value_planner.reasoner.requests.linking.decision import Decision, decide, fits_scene
from ros_value_planner.reasoner.requests.linking.nouns import NounIndex
from ros_value_planner.reasoner.requests.reading.meaning import Meaning, Reading
from ros_value_planner.reasoner.requests.reading.prompted import read_with_model
from ros_value_planner.reasoner.requests.reading.readers import Readers
from ros_value_planner.reasoner.requests.reading.rules import RuleReader, Vocabulary
from ros_value_planner.reasoner.requests.reading.text import normalize
from ros_value_planner.reasoner.requests.reading.times import Now
from ros_value_planner.reasoner.requests.standing_orders.reader import OrderReader
from ros_value_planner.world.clock import parse_date
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.pddl.snippets import parse_goal
from ros_value_planner.world.requests.model import ConstraintKind, OrderTerms, Request
from ros_value_planner.world.requests.request_file import MAX_CHARACTERS, check_request
from ros_value_planner.world.requests.settings_file import RequestSettings
from ros_value_planner.world.safety.rules import SafetyRules
from ros_value_planner.world.state import State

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
    # These are the trained reader's weights. Without them, only the rules read.
    reader_weights: Path | None
    model_writes: bool

    async def understand(
        self, read_request: ReadRequest, state: State, consultation: Consultation
    ) -> ReadResponse:
        """Return the request as it was understood, with the reason to refuse it if there is one."""
        request = read_request.request
        if request.subtasks or request.constraints:
            response = ReadResponse(request)
        else:
            try:
                response = await self._read_words(read_request, state, consultation)
            except (
                Exception
            ) as error:  # No sentence may stop the robot, or leave its speaker waiting.
                cause = f"{type(error).__name__}: {error}"
                consultation.bus.report_fallback(f"a request could not be read: {cause}")
                response = ReadResponse(replace(request, not_understood=(request.text,)))
        goals = " ".join(subtask.goal for subtask in response.request.subtasks)
        names = re.findall(r"[\w-]+", goals.lower())
        state = await self.appraiser.with_traits_of(names, read_request.scene, state, consultation)
        response = self._check(response, state)
        return replace(response, model_calls=tuple(consultation.calls))

    async def _read_words(
        self, asked: ReadRequest, state: State, consultation: Consultation
    ) -> ReadResponse:
        compute = partial(consultation.bus.compute, latency=_SIMULATED_LATENCY)
        readers, setting = await compute(lambda: self._prepare(asked, state))

        async def read_plainly(words: ReadRequest) -> Decision:
            own_setting = replace(setting, asked=words, choices=words.choices)
            return await self._read_plainly(readers, own_setting, consultation)

        response = await OrderReader(setting, read_plainly, compute).read()
        if readers.fault:
            consultation.bus.report_fallback(f"only the rules read a request: {readers.fault}")
        return response

    async def _read_plainly(
        self, readers: Readers, setting: Setting, consultation: Consultation
    ) -> Decision:
        """Read words as one request, and judge whether they are dangerous."""
        asked = setting.asked
        text = normalize(asked.request.text[:MAX_CHARACTERS])
        compute = partial(consultation.bus.compute, latency=_SIMULATED_LATENCY)
        read = partial(readers.read, fits=partial(fits_scene, setting=setting))
        readings, is_by_rules = await compute(lambda: read(text))
        earlier = await compute(
            lambda: [read(normalize(each)).readings[0].meaning for each in asked.earlier]
        )
        response, meaning = await compute(lambda: decide(readings, earlier, setting))
        # The likeliest meaning may have been passed over, because this home cannot do it.
        refusal = self._danger_in_words(readings[0].meaning, setting.nouns)
        if not refusal and meaning != readings[0].meaning:
            refusal = self._danger_in_words(meaning, setting.nouns)
        # Nothing is done about a question or a withdrawal, so there is nothing to judge.
        # But the language model may still read a task into the same words.
        does_nothing = response.answer or response.follow_up is FollowUp.WITHDRAWS
        may_be_read_again = self.model_writes and not is_by_rules
        if not refusal and (may_be_read_again or not does_nothing):
            said = (*(asked.earlier if response.follow_up else ()), asked.request.text)
            words = " ".join(said)[-MAX_CHARACTERS:]
            refusal = await self.appraiser.danger.judge_request(words, consultation)
        # The model is never asked what a dangerous request means.
        may_ask = may_be_read_again and not refusal
        if may_ask and (written := await read_with_model(text, consultation, self.prompts)):
            response, meaning = await compute(lambda: decide([Reading(written)], earlier, setting))
            refusal = self._danger_in_words(written, setting.nouns)
        return Decision(replace(response, refusal=refusal), meaning)

    def _prepare(self, asked: ReadRequest, state: State) -> tuple[Readers, Setting]:
        nouns = NounIndex(state, self.phrasebook, self.settings.words, self.knowledge.kinds)
        file = self.phrasebook.file
        vocabulary = Vocabulary(
            nouns.noun_length, file.adjectives, self.phrasebook.verbs, file.shuns
        )
        readers = Readers(RuleReader(vocabulary), self.reader_weights)
        now = Now(asked.clock, parse_date(asked.date) if asked.date else datetime.date.today())
        setting = Setting(
            asked, now, self.phrasebook, self.settings, nouns, readers.trained, asked.choices
        )
        return readers, setting

    def _check(self, response: ReadResponse, state: State) -> ReadResponse:
        """Check the request against the domain, the dangers and the safety rules."""
        request = response.request
        try:
            if request.standing and not (request.ambiguities or request.not_understood):
                # The subtasks of a task in words only show what it would mean now.
                is_in_words = bool(request.standing.task)
                order = Request(standing=request.standing) if is_in_words else request
                check_request(order, state, self.settings)
            if request.subtasks or request.constraints:
                check_request(replace(request, standing=OrderTerms()), state, self.settings)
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

    def _danger_in_words(self, meaning: Meaning, nouns: NounIndex) -> str:
        """Return why the words are dangerous, or "" if they are not."""
        for commands in commands_by_sentence(meaning, nouns):
            if reason := self.dangers.reason_against_words(commands, nouns.state):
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
