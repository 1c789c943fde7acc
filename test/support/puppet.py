"""A robot in plain rclpy that does only what a test tells it to, and when."""

from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future

from ros_value_planner import action, msg
from ros_value_planner.ros.interfaces import encode
from support.worlds import literal


class Skill:
    def __init__(self, handle, ending):
        self.handle, self.ending = handle, ending
        step = handle.request.step.action
        self.action = f"({' '.join([step.name, *step.arguments])})"


class Puppet:
    def __init__(self, probe):
        self.skills = []
        self.requests = 0
        # Until this future is done, a goal is neither accepted nor refused.
        self.hesitation = None
        self._probe, self._taken = probe, 0
        self._sensor = probe.node.create_publisher(msg.Observation, "observations", 10)
        probe.until(self._sensor.get_subscription_count)
        probe.spin_for(0.3)

    def serve(self):
        ActionServer(
            self._probe.node,
            action.Skill,
            "skill",
            self._perform,
            callback_group=ReentrantCallbackGroup(),
            goal_callback=self._admit,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
        )
        return self

    def future(self):
        return Future(executor=self._probe.node.executor)

    def sense(self, *texts):
        self._sensor.publish(
            msg.Observation(literals=[encode(literal(t), msg.Literal) for t in texts])
        )

    def next(self):
        self._probe.until(lambda: len(self.skills) > self._taken, 60)
        self._taken += 1
        return self.skills[self._taken - 1]

    def end(self, skill, how, *sensed, **result):
        """`how` is succeed, abort or canceled."""
        if how == "canceled":
            self._probe.until(lambda: skill.handle.is_cancel_requested, 30)
        self.sense(*sensed)
        skill.ending.set_result((how, action.Skill.Result(success=how == "succeed", **result)))

    def go(self, origin, target):
        skill = self.next()
        assert skill.action == f"(go {origin} {target})"
        self.end(skill, "succeed", f"(not (at {origin}))", f"(at {target})")

    async def _admit(self, _):
        self.requests += 1
        if self.hesitation:
            await self.hesitation
        return GoalResponse.ACCEPT

    async def _perform(self, handle):
        self.skills.append(skill := Skill(handle, self.future()))
        how, result = await skill.ending
        getattr(handle, how)()
        return result
