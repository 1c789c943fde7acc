"""One of Robotouille's training tasks, run through the benchmark."""

from ros_value_planner.files import read_json
from ros_value_planner_benchmarks.robotouille.benchmark import Episode, cook
from ros_value_planner_benchmarks.robotouille.kitchen import Kitchen

TASK = "asynchronous_train/0_chicken_onion_sandwich"


def test_the_training_task_is_cooked_and_needs_every_wait_and_cut(request):
    folder = request.config.getoption("--data") / "robotouille"
    row = cook(Episode(folder, TASK, "improved"))
    assert (row["done"], row["recoveries"]) == (True, [])

    def is_done(steps):
        files = folder / "domain/robotouille.json", folder / f"tasks/{TASK}.json"
        kitchen = Kitchen(*(read_json(file).data for file in files))
        return all(kitchen.step(*step) for step in steps) and kitchen.is_done()

    steps, cut = row["steps"], [name for name, _ in row["steps"]].index("cut")
    assert (is_done(steps), is_done(steps[:-1])) == (True, False)
    assert not is_done(steps[:cut] + steps[cut + 1 :])
