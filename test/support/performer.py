"""A stand-in for a PlanSys2 action performer. It has the states of ActionExecutorClient."""

from plansys2_msgs.msg import ActionExecution, ActionPerformerStatus


class Performer:
    """Performs one action, and records the arguments of each performed and cancelled step."""

    def __init__(self, probe, action, name, *, never_finishes=False):
        self.performed = []
        self.cancelled = []
        self.ignores_cancels = False
        self.is_dead = False
        # The name of the node that asked, and the duration that it has planned.
        self.requester = ""
        self.planned_duration = 0.0
        self._request_id = ""
        self._action = action
        self._name = name
        self._never_finishes = never_finishes
        self._has_offered = False
        self._is_active = False
        self._statuses = probe.node.create_publisher(
            ActionPerformerStatus, "performers_status", 100
        )
        probe.node.create_timer(1, self._publish_status)
        self._hub = probe.node.create_publisher(ActionExecution, "actions_hub", 100)
        probe.node.create_subscription(ActionExecution, "actions_hub", self._on_message, 100)

    def restart(self):
        self._has_offered = False
        self._is_active = False

    def _publish_status(self):
        status = ActionPerformerStatus(action=self._action, node_name=self._name)
        status.state = status.RUNNING if self._is_active else status.READY
        if not self.is_dead:
            self._statuses.publish(status)

    def _on_message(self, message):
        is_for_me = (message.node_id, message.request_id) == (self._name, self._request_id)
        if message.type == message.REQUEST and message.action == self._action:
            if not (self._has_offered or self._is_active):
                self._has_offered = True
                self._request_id = message.request_id
                self.requester = message.node_id
                self._reply(message, message.RESPONSE)
        elif is_for_me and message.type == message.CONFIRM and self._has_offered:
            self.performed.append(list(message.arguments))
            self.planned_duration = message.planned_duration
            self._has_offered = False
            self._is_active = self._never_finishes
            if not self._never_finishes:
                self._reply(message, message.FEEDBACK, completion=0.5)
                self._reply(message, message.FINISH, completion=1.0, success=True)
        elif is_for_me and message.type == message.REJECT:
            self._has_offered = False
        elif (
            is_for_me
            and message.type == message.CANCEL
            and self._is_active
            and not self.ignores_cancels
        ):
            self.cancelled.append(list(message.arguments))
            self._is_active = False

    def _reply(self, request, kind, **fields):
        fields |= {"action": request.action, "arguments": request.arguments}
        fields["request_id"] = request.request_id
        self._hub.publish(ActionExecution(type=kind, node_id=self._name, **fields))
