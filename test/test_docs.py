import re
from pathlib import Path

import pytest
from support.commands import value_planner
from support.worlds import write

from ros_value_planner.messages import ports
from ros_value_planner.wiring.cores import NODES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_example_files_are_valid(tmp_path):
    text = "".join(page.read_text() for page in PAGES)
    examples = re.findall(r"```yaml\n(.*?)```", text, re.DOTALL)
    files = [write(tmp_path, f"{index}.yaml", example) for index, example in enumerate(examples)]
    finished = value_planner("check", *files)
    assert (finished.stderr, finished.stdout.count(": ok")) == ("", len(examples))
    assert examples


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_port_and_parameter_is_listed():
    page = (ROOT / "docs" / "interfaces.md").read_text()
    kinds = (ports.Topic, ports.Service, ports.Action)
    names = [port.name for port in vars(ports).values() if isinstance(port, kinds)]
    names += [name for spec in NODES.values() for name in spec.settings.model_fields]
    assert [name for name in names if f"`{name}`" not in page] == []
