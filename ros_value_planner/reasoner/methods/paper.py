"""The method as published: a large model writes the subgoals and estimates the gains."""

from dataclasses import dataclass, replace
from typing import Any

from ros_value_planner.language.port import Schema, list_of, record, sentence
from ros_value_planner.messages.decisions import Agenda, Option
from ros_value_planner.messages.plans import Verdict
from ros_value_planner.reasoner.agenda.literal_grammar import LiteralGrammar
from ros_value_planner.reasoner.deliberation import Conclusion, Deliberation, Method
from ros_value_planner.reasoner.feasibility import as_planned
from ros_value_planner.world.facts import conjunction_text
from ros_value_planner.world.pddl.model import And
from ros_value_planner.world.subgoals import Subgoal, covers, requiring, settled
from ros_value_planner.world.values.ledger import added
from ros_value_planner.world.values.persona import weigh
from ros_value_planner.world.values.rules import MAX_GOAL_LITERALS

WRITTEN = "written"
_SUBGOALS = 4
_POINTS = 2
_CHARACTERS = 120
_MAX_TOKENS = 1200
_GAIN: Schema = {"type": "integer", "minimum": -5, "maximum": 5}


@dataclass(frozen=True)
class Paper:
    passing: frozenset[str]
    critic_rounds: int
    # Decides when the model has written nothing that can be done.
    fallback: Method

    async def decide(self, deliberation: Deliberation) -> Conclusion:
        dialogue = _Dialogue(deliberation, LiteralGrammar(deliberation.state, self.passing))
        subgoals = [s for s in deliberation.situation.course if s.rule == WRITTEN]
        if failed := deliberation.failed:
            subgoals = await dialogue.adjust(failed.subgoal, failed.failure) + subgoals
        subgoals = [s for s in subgoals if not deliberation.state.holds(And(s.goal))]
        subgoals = subgoals or await dialogue.generate()
        options = await dialogue.debate(subgoals, self.critic_rounds)
        while options and not (chosen := await dialogue.planned(options[0])):
            options.pop(0)
        if not options or chosen is None:
            cause = "the model wrote no subgoal that can be done, so the value rules decide"
            deliberation.model.bus.report_fallback(cause)
            conclusion = await self.fallback.decide(deliberation)
            return replace(conclusion, later=(), grounds=f"{cause}; {conclusion.grounds}")
        gains: dict[str, float] = {}
        for option in options:
            gains = added(gains, option.gains)
        agenda = (chosen.subgoal, *(option.subgoal for option in options[1:]))
        score = weigh(gains, deliberation.persona.weights)
        candidate = Agenda("model", agenda, gains, {}, chosen.seconds, score)
        grounds = "the model wrote it, and the gains are the model's estimates"
        return Conclusion(chosen, grounds, agenda[1:], tuple(options[1:]), (candidate,))


@dataclass(frozen=True)
class _Dialogue:
    deliberation: Deliberation
    grammar: LiteralGrammar

    async def generate(self) -> list[Subgoal]:
        reply = await self._ask("generator", record(subgoals=self._subgoals(_SUBGOALS)))
        return self._read(reply)

    async def adjust(self, subgoal: Subgoal, failure: str) -> list[Subgoal]:
        schema = record(subgoals=self._subgoals(1))
        reply = await self._ask("adjuster", schema, agenda=_listed([subgoal]), failure=failure)
        return self._read(reply)

    async def debate(self, subgoals: list[Subgoal], rounds: int) -> list[Option]:
        """The last round's points go unraised, since nothing would review their answers."""
        deliberation, dimensions = self.deliberation, self.deliberation.values.dimensions
        estimates: list[dict[str, float]] = [{}] * len(subgoals)
        while subgoals and deliberation.critic_rounds < rounds:
            deliberation.critic_rounds += 1
            count, most = len(subgoals), _POINTS * (deliberation.critic_rounds < rounds)
            schema = record(
                gains=list_of(record(**dict.fromkeys(dimensions, _GAIN)), count, count),
                points=list_of(sentence(_CHARACTERS), 0, most),
            )
            if not (review := await self._ask("critic", schema, agenda=_listed(subgoals))):
                break
            estimates = [{n: float(g) for n, g in gains.items() if g} for gains in review["gains"]]
            revised = review["points"] and await self._answer(subgoals, review["points"])
            if not revised or revised == subgoals:
                break
            subgoals, estimates = revised, [{}] * len(revised)
        weights = deliberation.persona.weights
        pairs = zip(subgoals, estimates, strict=True)
        return [Option(subgoal, gains, weigh(gains, weights), 0.0) for subgoal, gains in pairs]

    async def planned(self, option: Option) -> Option | None:
        """If it has no plan, the adjuster is told why, and rewrites it once."""
        deliberation, subgoal = self.deliberation, option.subgoal
        if option.weighted_gain < 0:
            deliberation.refused.append(replace(option, objection="the critic expects a loss"))
            return None
        for may_adjust in (True, False):
            plan = await deliberation.ground(subgoal)
            if plan.verdict is Verdict.SOLVED:
                return as_planned(option, subgoal, plan)
            deliberation.rejections.append(f"{conjunction_text(subgoal.goal)}: {plan.detail}")
            refused = replace(option, subgoal=subgoal, unreachable=True, objection=plan.detail)
            deliberation.refused.append(refused)
            if not (may_adjust and (rewritten := await self.adjust(subgoal, plan.detail))):
                break
            subgoal = rewritten[0]
        return None

    async def _answer(self, subgoals: list[Subgoal], points: list[str]) -> list[Subgoal]:
        schema = record(
            answers=list_of(sentence(_CHARACTERS), len(points), len(points)),
            subgoals=self._subgoals(_SUBGOALS),
        )
        listed = "\n".join(f"- {point}" for point in points)
        reply = await self._ask("revision", schema, agenda=_listed(subgoals), points=listed)
        answers = reply["answers"] if reply else ["no usable answer"] * len(points)
        for point, answer in zip(points, answers, strict=True):
            self.deliberation.answer(point, answer)
        return self._read(reply)

    async def _ask(self, role: str, schema: Schema, **fields: str) -> Any:
        deliberation, name = self.deliberation, f"paper_{role}"
        weights, dimensions = deliberation.persona.weights, deliberation.values.dimensions
        values = (f"- {n} ({weights[n]:.2f}): {meaning}" for n, meaning in dimensions.items())
        context = deliberation.prompts.fill(
            "paper_context",
            persona=deliberation.persona_text,
            values="\n".join(values),
            status=", ".join(f"{n} {level:.1f}" for n, level in deliberation.pressures.items()),
            state=self.grammar.facts,
            predicates=self.grammar.signatures,
        )
        deliberation.on_role(role)
        prompt = deliberation.prompts.fill(name, context=context, **fields)
        reply = await deliberation.model.write(name, prompt, schema, _MAX_TOKENS)
        if reply is None and "subgoals" in schema["properties"]:
            for call in deliberation.model.calls[-1:]:
                deliberation.proposals += call.invalid
                deliberation.rejections += [call.fault] * call.invalid
        return reply

    def _subgoals(self, most: int) -> Schema:
        goal = list_of(self.grammar.schema, 1, MAX_GOAL_LITERALS)
        return list_of(record(why=sentence(_CHARACTERS), goal=goal), 1, most)

    def _read(self, reply: Any) -> list[Subgoal]:
        deliberation, subgoals = self.deliberation, list[Subgoal]()
        for entry in reply["subgoals"] if reply else ():
            goal = tuple(dict.fromkeys(map(self.grammar.read, entry["goal"])))
            text = conjunction_text(goal)
            subgoal = Subgoal(WRITTEN, goal, f"bring about {text}", entry["why"])
            fault = self.grammar.fault_in(goal)
            if any(covers(other, subgoal) for other in deliberation.situation.set_aside):
                fault = "it has failed lately"
            deliberation.proposals += 1
            if fault:
                deliberation.rejections.append(f"{text}: {fault}")
            else:
                subgoals.append(requiring(subgoal, settled(deliberation.values)))
        return subgoals


def _listed(subgoals: list[Subgoal]) -> str:
    lines = (f"{n}. {conjunction_text(s.goal)}: {s.purpose}" for n, s in enumerate(subgoals, 1))
    return "\n".join(lines)
