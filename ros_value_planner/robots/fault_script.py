"""Reading a file of faults that are to strike particular steps."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from ros_value_planner.errors import InputError, unknown
from ros_value_planner.files import Document, Name, Section, VersionedFile
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.state import Universe


def _error_type(text: object) -> str:
    if (name := str(text).strip().lower()) not in (known := [str(e) for e in ErrorType if e]):
        raise ValueError(unknown("error", name, known))
    return name


ErrorName = Annotated[ErrorType, BeforeValidator(_error_type)]


class ScriptedFault(Section):
    error: ErrorName
    action: Name
    objects: tuple[Name, ...] = Field((), alias="with")
    times: int = Field(1, ge=1, le=1000)
    lasting: bool = False

    def fits(self, step: Fact) -> bool:
        return step.name == self.action and set(self.objects) <= set(step.arguments)


class FaultScript(VersionedFile):
    faults: tuple[ScriptedFault, ...]


def read_fault_script(document: Document, universe: Universe | None) -> tuple[ScriptedFault, ...]:
    """Names are checked only if there is a world to check them in."""
    script = document.parse(FaultScript).faults
    for index, fault in enumerate(script if universe else ()):
        assert universe is not None
        for key, what, names, known in (
            ("action", "action", [fault.action], universe.domain.actions),
            ("with", "object", fault.objects, universe.objects),
        ):
            if name := next((name for name in names if name not in known), None):
                raise InputError(document.place("faults", index, key), unknown(what, name, known))
    return script
