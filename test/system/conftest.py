import sys
from pathlib import Path

import pytest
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
