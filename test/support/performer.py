"""A PlanSys2 action performer, by the states of its ActionExecutorClient."""

from plansys2_msgs.msg import ActionExecution, ActionPerformerStatus


class Performer:
    def __init__(self, probe, action, name, *, is_silent=False):
        self.performed, self.cancelled = [], []
        self._action, self._name, self._is_silent = action, name, is_silent
        self._has_offered = self._is_active = self.is_deaf = False
        self._statuses = probe.node.create_publisher(
            ActionPerformerStatus, "performers_status", 100
        )
        probe.node.create_timer(1, self._tell_status)
        self._hub = probe.node.create_publisher(ActionExecution, "actions_hub", 100)
        probe.node.create_subscription(ActionExecution, "actions_hub", self._hear, 100)

    def _tell_status(self):
        status = ActionPerformerStatus(action=self._action, node_name=self._name)
        status.state = status.RUNNING if self._is_active else status.READY
        self._statuses.publish(status)

    def _hear(self, message):
        is_for_me = message.node_id == self._name and message.action == self._action
        if message.type == message.REQUEST and message.action == self._action:
            if not (self._has_offered or self._is_active):
                self._has_offered = True
                self._say(message, message.RESPONSE)
        elif is_for_me and message.type == message.CONFIRM and self._has_offered:
            self.performed.append(list(message.arguments))
            self._has_offered, self._is_active = False, self._is_silent
            if not self._is_silent:
                self._say(message, message.FEEDBACK, completion=0.5)
                self._say(message, message.FINISH, completion=1.0, success=True)
        elif is_for_me and message.type == message.REJECT:
            self._has_offered = False
        elif is_for_me and message.type == message.CANCEL and self._is_active and not self.is_deaf:
            self.cancelled.append(list(message.arguments))
            self._is_active = False

    def _say(self, about, kind, **fields):
        fields |= {"action": about.action, "arguments": about.arguments}
        self._hub.publish(ActionExecution(type=kind, node_id=self._name, **fields))
