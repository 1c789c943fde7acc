"""The method as published: a large model writes the subgoals and estimates the gains."""

from dataclasses import dataclass, replace
from typing import Any

from ros_value_planner.language.interface import Schema, array_schema, object_schema, string_schema
from ros_value_planner.messages.decisions import Agenda, Option
from ros_value_planner.messages.plans import Verdict
from ros_value_planner.reasoner.deliberation import Conclusion, Deliberation, Method, with_plan
from ros_value_planner.reasoner.literal_grammar import LiteralGrammar
from ros_value_planner.world.facts import conjunction_text
from ros_value_planner.world.pddl.model import And
from ros_value_planner.world.subgoals import Subgoal, covers, settle_conditions, with_conditions
from ros_value_planner.world.values.ledger import added
from ros_value_planner.world.values.persona import weigh
from ros_value_planner.world.values.rules import MAX_GOAL_LITERALS

# In place of a rule's name: a subgoal that the model wrote.
WRITTEN = "written"
_MAX_SUBGOALS = 4
_MAX_POINTS = 2
_MAX_CHARACTERS = 120
_MAX_TOKENS = 1200
_GAIN: Schema = {"type": "integer", "minimum": -5, "maximum": 5}


@dataclass(frozen=True)
class PaperMethod:
    """Decides as ValuePlanner (arXiv 2604.27699) does, without the value rules."""

    # The predicates that hold only briefly, which the model may not write as goals.
    passing: frozenset[str]
    critic_rounds: int
    # Decides when the model has written nothing that can be done.
    fallback: Method

    async def decide(self, deliberation: Deliberation) -> Conclusion:
        await deliberation.model.wait_until_loaded()
        dialogue = _Dialogue(deliberation, LiteralGrammar(deliberation.state, self.passing))
        subgoals = [s for s in deliberation.situation.course if s.rule == WRITTEN]
        if failed := deliberation.failed:
            subgoals = await dialogue.adjust(failed.subgoal, failed.failure) + subgoals
        subgoals = [s for s in subgoals if not deliberation.state.holds(And(s.goal))]
        subgoals = subgoals or await dialogue.generate()
        options = await dialogue.debate(subgoals, self.critic_rounds)
        chosen = None
        while options and chosen is None:
            chosen = await dialogue.ground(options[0])
            if chosen is None:
                options.pop(0)
        if chosen is None:
            cause = "the model wrote no subgoal that can be done, so the value rules decide"
            deliberation.report_fallback(cause)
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
    """The questions to the model as generator, critic and adjuster, within one decision."""

    deliberation: Deliberation
    grammar: LiteralGrammar

    async def generate(self) -> list[Subgoal]:
        reply = await self._ask(
            "generator", object_schema(subgoals=self._subgoals_schema(_MAX_SUBGOALS))
        )
        return self._read(reply)

    async def adjust(self, subgoal: Subgoal, failure: str) -> list[Subgoal]:
        """Have the model write one subgoal in place of one that failed."""
        schema = object_schema(subgoals=self._subgoals_schema(1))
        reply = await self._ask(
            "adjuster", schema, agenda=_numbered_list([subgoal]), failure=failure
        )
        return self._read(reply)

    async def debate(self, subgoals: list[Subgoal], rounds: int) -> list[Option]:
        """Have the critic estimate the gains and raise points, which the generator answers.

        In the last round the critic may raise no points, because nothing would review the answers.
        """
        deliberation = self.deliberation
        gains_schema = object_schema(**dict.fromkeys(deliberation.values.dimensions, _GAIN))
        estimates: list[dict[str, float]] = [{} for _ in subgoals]
        while subgoals and deliberation.critic_rounds < rounds:
            deliberation.critic_rounds += 1
            max_points = _MAX_POINTS if deliberation.critic_rounds < rounds else 0
            schema = object_schema(
                gains=array_schema(gains_schema, len(subgoals), len(subgoals)),
                points=array_schema(string_schema(_MAX_CHARACTERS), 0, max_points),
            )
            review = await self._ask("critic", schema, agenda=_numbered_list(subgoals))
            if not review:
                break
            estimates = [
                {name: float(gain) for name, gain in gains.items() if gain}
                for gains in review["gains"]
            ]
            if not review["points"]:
                break
            revised = await self._answer(subgoals, review["points"])
            if not revised or revised == subgoals:
                break
            subgoals = revised
            estimates = [{} for _ in revised]
        weights = deliberation.persona.weights
        pairs = zip(subgoals, estimates, strict=True)
        return [Option(subgoal, gains, weigh(gains, weights), 0.0) for subgoal, gains in pairs]

    async def ground(self, option: Option) -> Option | None:
        """Return the option as planned, or None if it is refused.

        If it has no plan, the adjuster is told why, and may rewrite it once.
        """
        deliberation = self.deliberation
        subgoal = option.subgoal
        if option.weighted_gain < 0:
            deliberation.refused.append(replace(option, objection="the critic expects a loss"))
            return None
        for may_adjust in (True, False):
            plan = await deliberation.ground(subgoal)
            if plan.verdict is Verdict.SOLVED:
                return with_plan(option, subgoal, plan)
            deliberation.rejections.append(f"{conjunction_text(subgoal.goal)}: {plan.detail}")
            refused = replace(option, subgoal=subgoal, unreachable=True, objection=plan.detail)
            deliberation.refused.append(refused)
            rewritten = await self.adjust(subgoal, plan.detail) if may_adjust else []
            if not rewritten:
                break
            subgoal = rewritten[0]
        return None

    async def _answer(self, subgoals: list[Subgoal], points: list[str]) -> list[Subgoal]:
        """Have the generator answer the critic's points, and return its revised subgoals."""
        schema = object_schema(
            answers=array_schema(string_schema(_MAX_CHARACTERS), len(points), len(points)),
            subgoals=self._subgoals_schema(_MAX_SUBGOALS),
        )
        listed = "\n".join(f"- {point}" for point in points)
        reply = await self._ask("revision", schema, agenda=_numbered_list(subgoals), points=listed)
        answers = reply["answers"] if reply else ["no usable answer"] * len(points)
        for point, answer in zip(points, answers, strict=True):
            self.deliberation.add_critique(point, answer)
        return self._read(reply)

    async def _ask(self, role: str, schema: Schema, **fields: str) -> Any:
        """Ask the model in one role. Return its reply, or None if that cannot be used."""
        deliberation = self.deliberation
        name = f"paper_{role}"
        weights = deliberation.persona.weights
        dimensions = deliberation.values.dimensions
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
        calls = deliberation.model.calls
        if reply is None and "subgoals" in schema["properties"] and calls and calls[-1].invalid:
            deliberation.proposals += 1
            deliberation.rejections.append(calls[-1].fault)
        return reply

    def _subgoals_schema(self, max_count: int) -> Schema:
        goal = array_schema(self.grammar.schema, 1, MAX_GOAL_LITERALS)
        return array_schema(
            object_schema(why=string_schema(_MAX_CHARACTERS), goal=goal), 1, max_count
        )

    def _read(self, reply: Any) -> list[Subgoal]:
        """Return the valid subgoals of a reply, and record why each other one is rejected."""
        deliberation = self.deliberation
        subgoals = []
        for entry in reply["subgoals"] if reply else ():
            goal = tuple(dict.fromkeys(map(self.grammar.read, entry["goal"])))
            text = conjunction_text(goal)
            subgoal = Subgoal(WRITTEN, goal, f"bring about {text}", entry["why"])
            fault = self.grammar.find_error(goal)
            if any(covers(other, subgoal) for other in deliberation.situation.set_aside):
                fault = "it has failed lately"
            deliberation.proposals += 1
            if fault:
                deliberation.rejections.append(f"{text}: {fault}")
            else:
                subgoals.append(with_conditions(subgoal, settle_conditions(deliberation.values)))
        return subgoals


def _numbered_list(subgoals: list[Subgoal]) -> str:
    lines = (f"{n}. {conjunction_text(s.goal)}: {s.purpose}" for n, s in enumerate(subgoals, 1))
    return "\n".join(lines)
