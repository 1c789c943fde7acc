"""Runs robot_bridge on the guide's robot file, together with the nodes that a test needs."""

import uuid

from rclpy.action import ActionClient
from std_srvs.srv import Trigger

from ros_value_planner import action, msg
from support.guide import copy_files
from support.worlds import fact

# The nodes that keep a belief, and the nodes that can also carry out a task.
BELIEF = "scene_graph", "robot_bridge"
TASK = *BELIEF, "pddl_grounder", "execution_monitor"


def text_of(message):
    """Return a Fact message in PDDL syntax."""
    return f"({' '.join([message.name, *message.arguments])})"


class Rig:
    """Starts node processes, sends skills to the bridge, and records what the nodes publish."""

    def __init__(self, probe, start, folder, namespace=""):
        self.probe = probe
        self.folder = folder
        self._start = start
        self._namespace = namespace
        self.nodes = {}
        prefix = f"{namespace}/" if namespace else ""
        self.scenes = probe.listen(msg.Scene, f"{prefix}scene")
        self.events = probe.listen(msg.ExecutionEvent, f"{prefix}events")
        self.fallbacks = probe.listen(msg.Fallback, f"{prefix}fallbacks")
        self._skills = ActionClient(probe.node, action.Skill, f"{prefix}skill")
        self._prefix = prefix

    def open(self, nodes=BELIEF, edits=None, **parameters):
        """Write the guide's files with these edits, start the nodes, and wait for them."""
        self.folder.mkdir(exist_ok=True)
        copy_files(self.folder, **(edits or {}))
        files = {"robot": "robot.yaml", "home": "home.yaml", "state_folder": "state"}
        self._parameters = {"encoder": "none", "model": "none", "awaits_capabilities": "true"}
        self._parameters |= {name: self.folder / file for name, file in files.items()} | parameters
        for name in nodes:
            self.start(name)
        self.probe.until(lambda: self.scenes and self.is_served())
        self.probe.spin_for(0.5)

    def open_warehouse(self, nodes=BELIEF, edits=None, **parameters):
        """Do the same as `open`, for the guide's warehouse example."""
        files = {"robot": "truck.yaml", "domain": "warehouse.pddl", "problem": "order.pddl"}
        parameters |= {name: self.folder / file for name, file in files.items()}
        self.open(nodes, edits, **parameters)

    def is_served(self):
        return self._skills.server_is_ready()

    def start(self, name):
        self.nodes[name] = self._start(name, self._namespace, **self._parameters)

    def begin(self, step, duration=0.0):
        """Send a step to the bridge, and return its goal handle."""
        name, arguments = fact(step)
        step = msg.Step(action=msg.Fact(name=name, arguments=list(arguments)), duration=duration)
        goal = action.Skill.Goal(id=uuid.uuid4().hex, step=step)
        return self.probe.result(self._skills.send_goal_async(goal))

    def result(self, handle):
        return self.probe.result(handle.get_result_async()).result

    def do(self, step):
        """Send a step to the bridge, and return its result."""
        return self.result(self.begin(step))

    def trigger(self, service):
        return self.probe.call(Trigger, self._prefix + service)

    def facts(self, *names):
        """Return the believed facts of these predicates, as text."""
        return sorted(text_of(f) for f in self.scenes[-1].facts if f.name in names)

    def level(self, name):
        """Return the believed value of a quantity, or None if it is unknown."""
        return next((q.value for q in self.scenes[-1].quantities if q.term.name == name), None)

    def reported(self, words):
        """Return the fallbacks that contain these words."""
        return [fallback.detail for fallback in self.fallbacks if words in fallback.detail]

    def happened(self, kind):
        """Return the events of this kind."""
        return [event for event in self.events if event.kind == kind]
