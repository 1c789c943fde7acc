"""Reads a fault script, which lists faults to inject into particular steps."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from ros_value_planner.errors import InputError, unknown
from ros_value_planner.files import Document, Name, Section, VersionedFile
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.state import Universe


def _parse_error_name(text: object) -> str:
    name = str(text).strip().lower()
    known = [str(error) for error in ErrorType if error is not ErrorType.NONE]
    if name not in known:
        raise ValueError(unknown("error", name, known))
    return name


ErrorName = Annotated[ErrorType, BeforeValidator(_parse_error_name)]


class ScriptedFault(Section):
    """One entry of a fault script."""

    error: ErrorName
    action: Name
    objects: tuple[Name, ...] = Field((), alias="with")
    times: int = Field(1, ge=1, le=1000)
    lasting: bool = False

    def matches(self, step: Fact) -> bool:
        """Return whether the step has this entry's action and all of its objects."""
        return step.name == self.action and set(self.objects) <= set(step.arguments)


class FaultScript(VersionedFile):
    """The format of a fault script."""

    faults: tuple[ScriptedFault, ...]


def read_fault_script(document: Document, universe: Universe | None) -> tuple[ScriptedFault, ...]:
    """Read a fault script, or raise InputError. Names are checked only if there is a universe."""
    script = document.parse(FaultScript).faults
    if universe is None:
        return script
    for index, fault in enumerate(script):
        if fault.action not in universe.domain.actions:
            cause = unknown("action", fault.action, universe.domain.actions)
            raise InputError(document.place("faults", index, "action"), cause)
        for name in fault.objects:
            if name not in universe.objects:
                cause = unknown("object", name, universe.objects)
                raise InputError(document.place("faults", index, "with"), cause)
    return script
