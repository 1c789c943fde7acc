"""Load the interface libraries of a pip build. The generated packages import this module first.

ROS opens a type support library by its file name alone. That works only if the library is on the
loader's path, or is already loaded in the process.
"""

import ctypes
from pathlib import Path


def load_libraries(folder: str | Path) -> None:
    for library in sorted(Path(folder).glob("lib*.so")):
        ctypes.CDLL(str(library))


load_libraries(Path(__file__).parent / "_native")
