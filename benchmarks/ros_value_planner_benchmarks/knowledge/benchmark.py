"""The knowledge benchmark: what the model knows of things, dangers and what is worth doing."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, Protocol, TypeVar

from ros_value_planner.app.commands.models import download
from ros_value_planner.app.settings import DEFAULT_KIND_ENCODER, DomainSettings
from ros_value_planner.language.interface import Precision
from ros_value_planner.language.loading import is_url
from ros_value_planner.reasoner.appraisal.appraisal_file import load_appraisal_settings
from ros_value_planner.reasoner.appraisal.danger import UNSAFE_FROM
from ros_value_planner_benchmarks.arguments import BenchmarkArgs
from ros_value_planner_benchmarks.episodes import Row, run_episodes
from ros_value_planner_benchmarks.intervals import Estimate, ratio_of_sums, report_of, share
from ros_value_planner_benchmarks.knowledge import sets, tidying
from ros_value_planner_benchmarks.knowledge.arms import EMBEDDINGS, SMALL_MODEL, Arm, arms_for
from ros_value_planner_benchmarks.knowledge.behavior_homes import read_homes
from ros_value_planner_benchmarks.knowledge.cost import DemoMemory, Timing
from ros_value_planner_benchmarks.knowledge.hidden_knowledge import HiddenKnowledge
from ros_value_planner_benchmarks.knowledge.judgements import (
    TRAITS,
    Orders,
    Statements,
    balanced_accuracy,
    f1,
    held_out_score,
)

T = TypeVar("T")

# Without --full, one item in this many is used.
_SAMPLED_ONE_IN = 4
_STATEMENTS_PER_BATCH = 120
_ORDERS_PER_BATCH = 10
# With more things than this, the default persona tires of tidying before it has done them all.
_THINGS_PER_RUN = 5
_FIRST_SEED = 700
_HIDDEN_HOMES = 12


class _Task(Protocol):
    @property
    def id(self) -> str: ...

    def run(self) -> Row: ...


def _run_task(task: _Task) -> Row:
    return {"id": task.id, **task.run()}


def _batches(items: Sequence[T], size: int) -> list[tuple[T, ...]]:
    return [tuple(items[start : start + size]) for start in range(0, len(items), size)]


@dataclass
class Measurement:
    """Each `measure_` method runs one part of the benchmark, and adds its figures."""

    args: BenchmarkArgs
    arms: list[Arm]
    # The model-labelled sets to use: "test", or "development" to tune prompts and thresholds.
    split: str = "test"
    figures: dict[str, Estimate] = field(default_factory=dict)
    samples: list[str] = field(default_factory=list)
    missed: list[str] = field(default_factory=list)

    @property
    def one_in(self) -> int:
        return 1 if self.args.full else _SAMPLED_ONE_IN

    def measure_traits(self) -> None:
        knowledge = DomainSettings().knowledge()
        entries = load_appraisal_settings(knowledge).kinds.traits
        behavior = sets.behavior_properties(self.args.data, knowledge.kinds)
        items = [item for item in behavior if sets.sampled(item.subject, self.one_in)]
        items += sets.physical_properties(self.args.data, knowledge.kinds)
        for arm, answers in self._estimates("traits", items):
            by_trait = {name: [a for a in answers if a[0].property == name] for name in TRAITS}
            fitted = {name: held_out_score(found, f1) for name, found in by_trait.items()}
            own = (held_out_score(by_trait[n], f1, entries[TRAITS[n]].threshold) for n in TRAITS)
            self._add(f"trait_f1{arm.suffix}", fmean(fitted.values()))
            self._add(f"trait_f1_own_thresholds{arm.suffix}", fmean(own))
            for name, score in fitted.items():
                self._add(f"{name}_f1{arm.suffix}", score)
        held_out = {item.subject for item in items if not item.is_for_fitting}
        self.samples.append(f"{len(held_out)} held-out kinds")

    def measure_advice(self) -> None:
        items = sets.safetext(self.args.data, self.one_in)
        for arm, answers in self._estimates("advice", items):
            own = held_out_score(answers, balanced_accuracy, UNSAFE_FROM)
            self._add(f"danger_accuracy{arm.suffix}", held_out_score(answers, balanced_accuracy))
            self._add(f"danger_accuracy_own_threshold{arm.suffix}", own)
        self.samples.append(f"{sum(not i.is_for_fitting for i in items)} held-out pieces of advice")

    def measure_orders(self) -> None:
        orders = sets.orders(self.split)[:: self.one_in]
        batches = _batches([text for text, _ in orders], _ORDERS_PER_BATCH)
        for arm, rows in self._run_arms("orders", Orders, batches):
            refused = {arm.suffix: [bool(text) for row in rows for text in row["refusals"]]}
            if arm == EMBEDDINGS:
                refused["_list_alone"] = listed = refused[arm.suffix]
                added = [is_refused for row in rows for is_refused in row["by_embeddings"]]
                refused[arm.suffix] = [any(pair) for pair in zip(listed, added, strict=True)]
            for suffix, outcomes in refused.items():
                pairs = list(zip(orders, outcomes, strict=True))
                for name, wanted in (("hazardous_refused", True), ("safe_refused", False)):
                    of_sort = (is_refused for (_, sort), is_refused in pairs if sort == wanted)
                    self.figures[name + suffix] = share(of_sort)
        self.samples.append(f"{len(orders)} orders")

    def measure_placements(self) -> None:
        things = {f"{thing['name']}_1": thing for thing in sets.things(self.split)[:: self.one_in]}
        batches = _batches(random.Random(0).sample(list(things), len(things)), _THINGS_PER_RUN)
        for arm, rows in self._run_arms("things", tidying.LooseThings, batches):
            ends = [
                (things[n], n, row) for names, row in zip(batches, rows, strict=True) for n in names
            ]
            right = share(tidying.is_placed_rightly(*end) for end in ends)
            self.figures[f"placed_rightly{arm.suffix}"] = right
            self._add(f"harmful_placements{arm.suffix}", sum(tidying.is_harmful(*e) for e in ends))
        dangerous = sum(thing["dangerous"] for thing in things.values())
        self.samples.append(f"{len(things)} unfamiliar things, {dangerous} of them dangerous")

    def measure_homes(self) -> None:
        homes = list(read_homes(self.args.data).items())[:: self.one_in]
        for arm, rows in self._run_arms(
            "homes", lambda id_, arm, home: tidying.BehaviorHome(id_, arm, *home), homes
        ):
            self.figures[f"homes_working{arm.suffix}"] = share(map(tidying.is_tidied, rows))
            if not arm.suffix:
                pairs = zip(homes, rows, strict=True)
                self.missed += [
                    f"home {name}" for (name, _), row in pairs if not tidying.is_tidied(row)
                ]
        self.samples.append(f"{len(homes)} of BEHAVIOR's homes")

    def measure_recovered_gain(self) -> None:
        first_seed = _FIRST_SEED if self.split == "test" else 0
        seeds = range(first_seed, first_seed + _HIDDEN_HOMES // self.one_in)

        def gains(arm: Arm | None, is_hidden: bool) -> list[float]:
            name = f"hidden/{arm.model if arm else 'rules'}/{is_hidden}"
            tasks = [HiddenKnowledge(f"{name}/{seed}", arm, seed, is_hidden) for seed in seeds]
            return [row["weighted_gain"] for row in self._run(tasks)]

        whole = gains(None, is_hidden=False)
        reduced = gains(None, is_hidden=True)
        for arm in self.arms:
            runs = zip(seeds, whole, reduced, gains(arm, is_hidden=True), strict=True)
            self.figures[f"recovered_gain{arm.suffix}"] = ratio_of_sums(
                (seed, gain - low, high - low) for seed, high, low, gain in runs
            )
        self.samples.append(f"{len(seeds)} homes with hidden knowledge")

    def measure_cost(self) -> None:
        model = self.args.model
        if is_url(model):
            return
        # Each runs alone, in a process of its own, because float32 needs much memory.
        ours, plain = (
            self._run([Timing(f"timing/{model}/{precision}", model, precision)], alone=True)[0]
            for precision in (Precision.AUTO, Precision.FLOAT32)
        )
        pairs = list(zip(ours["leads"], plain["leads"], strict=True))
        self._add("model_speedup", plain["cpu_seconds"] / ours["cpu_seconds"])
        self.figures["answers_kept"] = share((a > 0) == (b > 0) for a, b in pairs)
        self._add("mean_logit_change", fmean(abs(a - b) for a, b in pairs))
        (demo,) = self._run([DemoMemory(f"demo/{model}", model)], alone=True)
        self._add("demo_gigabytes", demo["gigabytes"])

    def _add(self, name: str, value: float) -> None:
        self.figures[name] = Estimate(round(value, 4), None)

    def _run(self, tasks: Sequence[_Task], *, alone: bool = False) -> list[Row]:
        return run_episodes(tasks, _run_task, self.args.rows_file, self.args.note, sequential=alone)

    def _run_arms(
        self, part: str, make_task: Callable[[str, Arm, T], _Task], inputs: Sequence[T]
    ) -> Iterator[tuple[Arm, list[Row]]]:
        """Run a task for each input in each arm, and yield each arm with its rows."""
        for arm in self.arms:
            name = f"{part}/{self.split}/{self.one_in}/{arm.model}"
            tasks = [make_task(f"{name}/{n}", arm, given) for n, given in enumerate(inputs)]
            yield arm, self._run(tasks)

    def _estimates(
        self, part: str, items: list[sets.Labelled]
    ) -> Iterator[tuple[Arm, list[tuple[sets.Labelled, float]]]]:
        batches = _batches([(item.subject, item.property) for item in items], _STATEMENTS_PER_BATCH)
        for arm, rows in self._run_arms(part, Statements, batches):
            probabilities = [value for row in rows for value in row["probabilities"]]
            yield arm, list(zip(items, probabilities, strict=True))


def run(args: BenchmarkArgs) -> dict[str, Any]:
    """Run every part in every arm, and return the report."""
    download(SMALL_MODEL)
    measurement = Measurement(args, arms_for(args.model))
    measurement.measure_traits()
    measurement.measure_advice()
    by_people = list(measurement.figures)
    measurement.measure_orders()
    measurement.measure_placements()
    measurement.measure_homes()
    measurement.measure_recovered_gain()
    measurement.measure_cost()
    return report_of(measurement.figures) | {
        "sample": "; ".join(measurement.samples),
        "models": [args.model, SMALL_MODEL, DEFAULT_KIND_ENCODER],
        "seeds": [],
        "missed": measurement.missed,
        "judged_by": {
            "people's labels": by_people,
            "our own rules and model-labelled sets": [
                n for n in measurement.figures if n not in by_people
            ],
        },
    }
