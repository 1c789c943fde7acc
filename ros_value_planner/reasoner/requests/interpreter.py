"""From a request as it was given to what it asks for, or to why it is refused."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ros_value_planner.errors import InputError
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages.requests import ReadRequest, ReadResponse
from ros_value_planner.planning.prohibitions import noises_in
from ros_value_planner.reasoner.model_client import Consultation
from ros_value_planner.reasoner.requests.dangers import Dangers
from ros_value_planner.reasoner.requests.unattended import with_nothing_left_on
from ros_value_planner.reasoner.requests.words.chores import Phrasebook
from ros_value_planner.reasoner.requests.words.draft import Draft
from ros_value_planner.reasoner.requests.words.guesses import Guesser
from ros_value_planner.reasoner.requests.words.nouns import Nouns
from ros_value_planner.reasoner.requests.words.reader import Reader
from ros_value_planner.reasoner.requests.words.tokens import tidied
from ros_value_planner.reasoner.requests.words.written import written
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.pddl.snippets import goal_of
from ros_value_planner.world.requests.model import ConstraintKind, Request
from ros_value_planner.world.requests.request_file import MAX_CHARACTERS, check_request
from ros_value_planner.world.requests.settings_file import RequestSettings
from ros_value_planner.world.safety.rules import SafetyRules
from ros_value_planner.world.state import State

if TYPE_CHECKING:
    from ros_value_planner.language.port import Encode

_SIMULATED_LATENCY = 0.05


@dataclass(frozen=True)
class Interpreter:
    knowledge: Knowledge
    book: Phrasebook
    terms: RequestSettings
    dangers: Dangers
    safety_rules: SafetyRules
    prompts: Prompts
    load_encoder: "Callable[[], Encode] | None"
    model_writes: bool

    async def understand(
        self, wording: ReadRequest, state: State, model: Consultation
    ) -> ReadResponse:
        read = ReadResponse(wording.request)
        if not (read.request.subtasks or read.request.constraints):
            read = await self._from_words(wording, state, model)
        request = read.request
        try:
            if request.subtasks or request.constraints:
                check_request(request, state, self.terms)
        except InputError as error:
            not_understood = Request(
                request.id, request.text, not_understood=(f"{request.text} ({error.cause})",)
            )
            return replace(read, request=not_understood, model_calls=tuple(model.calls))
        request, left_on = with_nothing_left_on(request, state, self.safety_rules)
        notes = list(request.notes)
        goals = (goal_of((), subtask.goal, state) for subtask in request.subtasks)
        causes = (self.dangers.of_goal(goal, state) for goal in goals)
        for quiet in (c for c in request.constraints if c.kind == ConstraintKind.QUIET):
            heard = noises_in(quiet, state, self.terms)
            notes += [f"{thing} is making a noise already, and is left so" for thing in heard]
        return replace(
            read,
            request=replace(request, notes=tuple(notes)),
            refusal=read.refusal or next(filter(None, causes), left_on),
            model_calls=tuple(model.calls),
        )

    async def _from_words(
        self, wording: ReadRequest, state: State, model: Consultation
    ) -> ReadResponse:
        nouns = Nouns(state, self.book, self.terms.words, self.knowledge.kinds)
        reader = Reader(self.book, self.terms, nouns, wording.clock, wording.choices)
        text, meanings = tidied(wording.request.text[:MAX_CHARACTERS]), dict[str, str]()

        async def read() -> Draft:
            return await model.bus.compute(
                lambda: reader.read(text, meanings), latency=_SIMULATED_LATENCY
            )

        draft, guesser = await read(), Guesser(reader, model, self.prompts, self.load_encoder)
        if not self._danger(draft, state):
            if self.model_writes and (
                whole := await written(wording.request, text, reader, model, self.prompts)
            ):
                return ReadResponse(whole)
            meanings |= guesser.spellings(draft.not_understood)
            draft = await read() if meanings else draft
            meanings |= await guesser.meanings(draft.not_understood)
            draft = await read() if meanings else draft
        draft.notes += [f"'{word}' is taken as '{known}'" for word, known in meanings.items()]
        is_safe = not any(part.is_limiting for part in draft.not_understood)
        return ReadResponse(draft.request(wording.request), self._danger(draft, state), is_safe)

    def _danger(self, draft: Draft, state: State) -> str:
        causes = (self.dangers.of_words(clauses, state) for clauses in draft.commands.values())
        return next(filter(None, causes), "")
