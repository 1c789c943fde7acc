"""The placement benchmark: the answers of `value-planner where`, compared with people's labels."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from ros_value_planner.app.settings import DEFAULT_KIND_ENCODER, ModelSettings
from ros_value_planner.app.wiring.appraisers import PlaceGuesser
from ros_value_planner.language.interface import NO_MODEL
from ros_value_planner.world.homes.placement_examples import Examples, normalize_label
from ros_value_planner_benchmarks.arguments import BenchmarkArgs
from ros_value_planner_benchmarks.episodes import Row, run_episodes
from ros_value_planner_benchmarks.intervals import Estimate, mean, report_of
from ros_value_planner_benchmarks.placement.sets import (
    housekeep_examples,
    load_housekeep,
    load_tidybot,
)
from ros_value_planner_benchmarks.simulated_run import MODEL_SECONDS, shared_model


@dataclass(frozen=True)
class Question:
    """Objects to place, for one arm. `suffix` is added to the names of that arm's figures."""

    set: str
    name: str
    suffix: str
    model: str
    encoder: str
    places: list[str]
    examples: Examples
    things: list[str]

    @property
    def id(self) -> str:
        return f"{self.set}/{self.name}/{self.model}/{self.encoder}"


@cache
def _placing(model: str, encoder: str) -> PlaceGuesser:
    options = {"model": model, "kind_encoder": encoder, "model_timeout": MODEL_SECONDS}
    return PlaceGuesser(ModelSettings.among(options), shared_model(model))


def answer(question: Question) -> Row:
    """Return a row with the place that is guessed for each object."""
    placing = _placing(question.model, question.encoder)
    found, calls = placing.guess(question.things, question.places, question.examples)
    return {
        "id": question.id,
        "places": {thing: guess.place for thing, guess in found.items()},
        "fallbacks": sum(bool(call.fault) for call in calls),
    }


def run(args: BenchmarkArgs) -> dict[str, Any]:
    """Ask every question in every arm, and return the report."""
    scenarios = load_tidybot(args.data)
    things = load_housekeep(args.data)
    tests = {normalize_label(t.name): t for t in things if t.split == "test" and t.correct}
    places = list(map(normalize_label, things[0].kept))
    examples = housekeep_examples(things)
    # Each arm is a suffix, a model and an encoder.
    arms = [
        ("", args.model, DEFAULT_KIND_ENCODER),
        ("_embeddings_alone", NO_MODEL, DEFAULT_KIND_ENCODER),
        ("_model_alone", args.model, NO_MODEL),
        ("_commonest_place", NO_MODEL, NO_MODEL),
    ]
    questions = [
        Question("housekeep", "test", suffix, model, encoder, places, examples, list(tests))
        for suffix, model, encoder in arms
    ]
    best = {thing: listed[:1] for thing, listed in examples.items()}
    questions.append(replace(questions[0], name="one_place_each", examples=best))
    questions += [
        Question("tidybot", s.id, suffix, model, encoder, s.places, s.examples, list(s.answers))
        for s in scenarios
        for suffix, model, encoder in arms
    ]
    rows = run_episodes(questions, answer, args.rows_file, args.note)
    given = {(q.name, q.suffix): row["places"] for q, row in zip(questions, rows, strict=True)}

    def top1(name: str, suffix: str) -> Estimate:
        answers = given[name, suffix]
        return mean(
            (t, answers[t] in map(normalize_label, thing.correct)) for t, thing in tests.items()
        )

    figures: dict[str, Estimate] = {}
    for suffix, _, _ in arms:
        shares = [
            (s, sum(given[s.id, suffix][t] == p for t, p in s.answers.items()) / len(s.answers))
            for s in scenarios
        ]
        figures[f"tidybot_accuracy{suffix}"] = mean((s.id, share) for s, share in shares)
        if rest := [(s.id, share) for s, share in shares if not s.is_development]:
            figures[f"tidybot_accuracy_held_out{suffix}"] = mean(rest)
        figures[f"housekeep_top1{suffix}"] = top1("test", suffix)
    figures["housekeep_top1_one_place_each"] = top1("one_place_each", "")
    figures["fallbacks"] = Estimate(sum(row["fallbacks"] for row in rows), None)
    held_out = sum(not scenario.is_development for scenario in scenarios)
    return report_of(figures) | {
        "sample": (
            f"{len(scenarios)} TidyBot scenarios, {held_out} of them held out from tuning; "
            f"{len(tests)} Housekeep test objects, {len(places)} places, {len(examples)} examples"
        ),
        "models": [args.model, DEFAULT_KIND_ENCODER],
        "seeds": [],
        "judged_by": {"people's labels": list(figures)},
    }
