"""Load the libraries of a pip build's interfaces. The generated packages import this first.

ROS opens type support by bare file name, which finds a library only if it is on the loader's path
or already in the process.
"""

import ctypes
from pathlib import Path


def load_libraries(folder: str | Path) -> None:
    for library in sorted(Path(folder).glob("lib*.so")):
        ctypes.CDLL(str(library))


load_libraries(Path(__file__).parent / "_native")
