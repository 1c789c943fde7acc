"""Learning what the household wants: the services, the topic `preferences` and the questions."""

import asyncio
import contextlib
from dataclasses import replace

from ros_value_planner.errors import unknown
from ros_value_planner.files import fold_case
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import with_robot_timeout
from ros_value_planner.messages.common import Empty, TriggerResponse
from ros_value_planner.messages.household import (
    GivenOpinion,
    Opinion,
    PreferenceCorrection,
    PreferenceList,
    Preferences,
)
from ros_value_planner.messages.people import QuestionKind, Reply
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.household.conclusions import Concluder, Conclusion
from ros_value_planner.monitor.household.evidence import (
    Evidence,
    EvidenceFile,
    Lessons,
    Reaction,
    Statement,
)
from ros_value_planner.monitor.household.inquiry import Inquiry, best_inquiry
from ros_value_planner.monitor.household.learnt_places import LearntPlaces
from ros_value_planner.monitor.household.wording import Wording
from ros_value_planner.monitor.household.work_log import Work, WorkLog
from ros_value_planner.world.clock import DAY
from ros_value_planner.world.day.residents import Presence
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.subgoals import subgoal_for
from ros_value_planner.world.values.preferences import Preference, is_protected

ALL = "all"
_REACTIONS = {
    Opinion.NEVER: Reaction.NEVER,
    Opinion.NOT_NOW: Reaction.NOT_NOW,
    Opinion.MORE: Reaction.MORE,
}
_QUESTIONS_PER_DAY = 3
_ANSWER_SECONDS = 120.0
_REVIEW_SECONDS = 600.0


class Learner:
    """Turns people's reactions into preferences, which the next decision then uses."""

    def __init__(self, context: MonitorContext, words: Vocabulary) -> None:
        self._context = context
        self._file = EvidenceFile(context.state_file, context.bus.report_fallback)
        self._work = WorkLog(context, words, self._learn_from)
        self._places = LearntPlaces(context, words, self._file)
        self._conclusions: list[Conclusion] = []
        # The latest objection, until the robot has considered asking about it.
        self._unquestioned: Evidence | None = None
        self._has_news = asyncio.Event()
        context.bus.serve(ports.GIVE_OPINION, self._serve_opinion)
        context.bus.serve(ports.CORRECT_PREFERENCE, self._serve_correction)
        context.bus.serve(ports.LIST_PREFERENCES, self._serve_list)
        self._conclude()

    async def keep_reviewing(self) -> None:
        """Apply learnt places, ask what is worth asking, and let old lessons lapse, for ever."""
        bus = self._context.bus
        while True:
            if any(each.lapses_at <= self._now() for each in self._conclusions):
                self._conclude()
            self._has_news.clear()
            await self._places.apply(self._conclusions)
            if inquiry := self._next_inquiry():
                await self._ask(inquiry)
            with contextlib.suppress(TimeoutError):
                await with_robot_timeout(bus, _REVIEW_SECONDS, self._has_news.wait())

    def _now(self) -> float:
        return self._context.clock.moment().seconds

    def _concluder(self) -> Concluder:
        context = self._context
        objects = context.belief.state.universe.objects
        wording = Wording(context.config.values, context.config.day.file.person_type, objects)
        return Concluder(
            self._file.lessons, self._file.accepted, wording, self._places.is_safe, self._now()
        )

    def _conclude(self) -> None:
        context = self._context
        self._conclusions = self._concluder().conclusions()
        context.state.preferences = tuple(each.preference for each in self._conclusions)
        self._publish(Preference())
        self._has_news.set()

    def _publish(self, asked: Preference) -> None:
        bus = self._context.bus
        bus.publish(
            ports.PREFERENCES, Preferences(bus.now(), self._context.state.preferences, asked)
        )

    def _learn_from(
        self, work: Work, reaction: Reaction, place: Fact | None, speaker: str = ""
    ) -> None:
        is_welcome = reaction in (Reaction.ACCEPTED, Reaction.APPROVED)
        work.has_reaction |= not is_welcome
        if is_protected(work.want.rule) or not self._context.config.parameters.learns:
            return
        evidence = Evidence(self._now(), reaction, work.occasion, speaker, place)
        self._file.add(evidence)
        if reaction.is_objection and reaction is not Reaction.UNDONE:
            self._unquestioned = evidence
        if reaction is not Reaction.ACCEPTED:
            self._conclude()

    async def _serve_list(self, _: Empty) -> PreferenceList:
        return PreferenceList(self._context.state.preferences)

    async def _serve_opinion(self, given: GivenOpinion) -> TriggerResponse:
        context = self._context
        opinion = "_".join(fold_case(given.opinion[:100]).replace("-", " ").split())
        speaker = "_".join(fold_case(given.speaker[:200]).split())
        about = fold_case(given.about[:200].strip())
        people = context.config.day.people(context.belief.state)
        if opinion not in _REACTIONS:
            return TriggerResponse(False, unknown("opinion", opinion, _REACTIONS))
        if speaker and speaker not in people:
            return TriggerResponse(False, unknown("resident", speaker, people))
        work = self._work.find(about)
        if work is None:
            if about:
                cause = (
                    f"I have lately done no work of my own with '{about}', "
                    "or have used it since for a hazard, an urgent need or a request"
                )
                return TriggerResponse(False, cause)
            return TriggerResponse(False, "I have not just done any work of my own choosing")
        return TriggerResponse(True, self._take_opinion(work, Opinion(opinion), speaker))

    def _take_opinion(self, work: Work, opinion: Opinion, speaker: str) -> str:
        """Learn from the opinion, stop the work if it is unwanted, and return the reply."""
        context = self._context
        self._learn_from(work, _REACTIONS[opinion], None, speaker)
        reply = f"That is about: {work.description}."
        if opinion is not Opinion.MORE:
            context.set_aside.add(subgoal_for(work.want))
            if work.done_at is None and context.controls.cancel_decision(work.decision_id):
                reply += " I am stopping."
        if is_protected(work.want.rule):
            return f"{reply} It keeps the home or the robot safe, so I learn nothing from this."
        if not context.config.parameters.learns:
            return f"{reply} I learn nothing from this, as the parameter `learns` is off."
        latest = self._file.lessons.reactions[-1]
        learnt = [each.preference for each in self._conclusions if latest in each.reactions]
        return reply + "".join(f" {each.says} ({each.id})." for each in learnt)

    async def _serve_correction(self, correction: PreferenceCorrection) -> TriggerResponse:
        id_ = fold_case(correction.id[:100].strip())
        if correction.forgets and id_ == ALL:
            count = len(self._conclusions)
            self._file.lessons = Lessons(earlier_places=self._file.lessons.earlier_places)
            self._save_and_conclude()
            return TriggerResponse(True, f"forgotten: all {count} preferences")
        by_id = {each.preference.id: each for each in self._conclusions}
        if id_ not in by_id:
            cause = unknown("preference", id_, by_id) if by_id else "nothing has been learnt"
            return TriggerResponse(False, cause)
        preference = by_id[id_].preference
        if correction.forgets:
            self._forget(by_id[id_])
            self._save_and_conclude()
            return TriggerResponse(True, f"forgotten: {preference.says}")
        if preference.factor != 0:
            return TriggerResponse(False, "only unwanted work has hours; this can be forgotten")
        if not all(0 <= time <= DAY for time in (correction.start, correction.end)):
            return TriggerResponse(False, "hours are in seconds since midnight, up to 86,400")
        is_all_day = correction.start % DAY == correction.end % DAY
        start, end = (0.0, 0.0) if is_all_day else (correction.start % DAY, correction.end % DAY)
        scope = replace(preference.scope, start=start, end=end)
        self._forget(by_id[id_])
        self._file.lessons.statements.append(Statement(self._now(), scope))
        self._save_and_conclude()
        return TriggerResponse(True, f"corrected: I do not {self._concluder().wording.work(scope)}")

    def _forget(self, conclusion: Conclusion) -> None:
        lessons = self._file.lessons
        lessons.reactions = [each for each in lessons.reactions if each not in conclusion.reactions]
        if conclusion.statement:
            lessons.statements.remove(conclusion.statement)
        if dimension := conclusion.preference.scope.dimension:
            lessons.reset_dimensions[dimension] = self._now()

    def _save_and_conclude(self) -> None:
        self._file.save()
        self._conclude()
        self._context.controls.wake()

    def _next_inquiry(self) -> Inquiry | None:
        """Ask only just after an objection, and only someone who is up and has time."""
        context = self._context
        objection, self._unquestioned = self._unquestioned, None
        asked_today = [time for time in self._file.lessons.asked_at if self._now() - time < DAY]
        free = set(context.day.people_up()).difference(context.day.people_who_are(Presence.BUSY))
        may_ask = context.config.parameters.answer_timeout and len(asked_today) < _QUESTIONS_PER_DAY
        if not (objection and may_ask and free and objection.speaker in ("", *free)):
            return None
        occasions = self._work.occasions()
        wants = context.account.values.wants(occasions.state)
        open_work = [occasions.describe(w.rule, w.goal) for w in wants if not is_protected(w.rule)]
        for conclusion in self._conclusions:
            if conclusion.explanation and objection in conclusion.reactions:
                return best_inquiry(self._concluder(), conclusion.explanation, open_work)
        return None

    async def _ask(self, inquiry: Inquiry) -> None:
        context = self._context
        self._publish(inquiry.asked)
        seconds = max(_ANSWER_SECONDS, context.config.parameters.answer_timeout)
        reply = await context.questions.ask_in_background(
            inquiry.text, seconds, QuestionKind.PREFERENCE
        )
        lessons = self._file.lessons
        lessons.asked_at = [*lessons.asked_at, self._now()][-_QUESTIONS_PER_DAY:]
        if reply is not Reply.UNANSWERED:
            lessons.asked.append(inquiry.asked.scope)
        if reply is Reply.YES:
            lessons.statements.append(Statement(self._now(), inquiry.unwanted))
        elif reply is Reply.NO and inquiry.widens:
            lessons.denied.append(inquiry.unwanted)
        self._save_and_conclude()
