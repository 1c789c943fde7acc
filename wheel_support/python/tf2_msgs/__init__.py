"""tf2_msgs has no wheel, so the pip build compiles its message TFMessage, and offers it here."""

from pathlib import Path

import ros_value_planner
from ros_value_planner._type_support import load_libraries

_FOLDER = Path(ros_value_planner.__file__).parent / "_native" / __name__
__path__.append(str(_FOLDER))
load_libraries(_FOLDER)
