import shutil
import sys
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from support.rig import Rig

STAND_INS = Path(sys.prefix, "stand-ins")
assert (STAND_INS / "installed").exists(), "the stand-ins are missing: use `make test-system`"
sys.path.append(str(STAND_INS / "site"))


@pytest.fixture(autouse=True)
def _nodes_find_the_stand_ins(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(STAND_INS / "site"), prepend=":")


@pytest.fixture
def rig(probe, start, tmp_path):
    return Rig(probe, start, tmp_path)


@pytest.fixture
def page():
    """It fails the test if it runs a script of the data's, logs an error, or loads anything."""
    program = shutil.which("chromium")
    assert program, "the browser is missing: install chromium"
    troubles = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program).new_page()
        page.on("dialog", troubles.append)
        page.on("pageerror", troubles.append)
        page.on("console", lambda line: "Security Policy" in line.text and troubles.append(line))
        own = "file:", "data:", "http://127.0.0.1:"
        page.on("request", lambda asked: asked.url.startswith(own) or troubles.append(asked))
        yield page
        assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    assert troubles == []
