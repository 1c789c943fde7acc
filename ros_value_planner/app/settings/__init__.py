"""The settings of each node. Under ROS, they are its parameters.

`nodes.py` has one class for each node. `shared.py` has the groups of settings that several nodes
inherit. The parameters that only the monitor has are in `monitor/config.py`.
"""

from ros_value_planner.app.settings.nodes import (
    DEFAULT_ENCODER,
    DEFAULT_MEGABYTES,
    DEFAULT_METHOD,
    DEFAULT_PERSONA,
    DEFAULT_READER,
    BridgeSettings,
    GazeboSettings,
    GrounderSettings,
    MonitorSettings,
    NarratorSettings,
    PageSettings,
    PlayerSettings,
    ReasonerSettings,
    RecorderSettings,
    RobotSettings,
    SceneGraphSettings,
    SimulatorSettings,
)
from ros_value_planner.app.settings.shared import (
    AUTO,
    DEFAULT_HOME,
    DEFAULT_KIND_ENCODER,
    DEFAULT_MODEL,
    DEFAULT_SPEED,
    DomainSettings,
    ModelSettings,
    RuleSettings,
    Settings,
    SightSettings,
)

__all__ = [
    "AUTO",
    "DEFAULT_ENCODER",
    "DEFAULT_HOME",
    "DEFAULT_KIND_ENCODER",
    "DEFAULT_MEGABYTES",
    "DEFAULT_METHOD",
    "DEFAULT_MODEL",
    "DEFAULT_PERSONA",
    "DEFAULT_READER",
    "DEFAULT_SPEED",
    "BridgeSettings",
    "DomainSettings",
    "GazeboSettings",
    "GrounderSettings",
    "ModelSettings",
    "MonitorSettings",
    "NarratorSettings",
    "PageSettings",
    "PlayerSettings",
    "ReasonerSettings",
    "RecorderSettings",
    "RobotSettings",
    "RuleSettings",
    "SceneGraphSettings",
    "Settings",
    "SightSettings",
    "SimulatorSettings",
]
