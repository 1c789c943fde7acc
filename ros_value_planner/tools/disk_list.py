"""A list that can grow for months without using more memory."""

import contextlib
import os
import pickle
import tempfile
import weakref
import zlib
from collections.abc import Iterator
from typing import Generic, TypeVar

T = TypeVar("T")

_BATCH_SIZE = 200


class DiskList(Generic[T]):
    """An append-only list that keeps all but its latest entries in an unnamed temporary file.

    While the disk is full, the entries stay in memory.
    """

    def __init__(self) -> None:
        self._latest: list[T] = []
        self._file: int | None = None
        self._count_on_disk = 0
        # Where each batch starts in the file, and where the next one will.
        self._offsets = [0]

    def append(self, entry: T) -> None:
        """Add an entry. It can still be modified until the next one is added."""
        if self._latest and not len(self._latest) % _BATCH_SIZE:
            with contextlib.suppress(OSError):
                self._move_to_disk()
        self._latest.append(entry)

    def __len__(self) -> int:
        return self._count_on_disk + len(self._latest)

    def __iter__(self) -> Iterator[T]:
        for start, end in zip(self._offsets, self._offsets[1:], strict=False):
            assert self._file is not None
            yield from pickle.loads(zlib.decompress(os.pread(self._file, end - start, start)))
        yield from self._latest

    def __getitem__(self, index: int) -> T:
        if -len(self._latest) <= index < 0:
            return self._latest[index]
        return list(self)[index]

    def _move_to_disk(self) -> None:
        if self._file is None:
            with tempfile.TemporaryFile() as file:
                self._file = os.dup(file.fileno())
            weakref.finalize(self, os.close, self._file)
        batch = zlib.compress(pickle.dumps(self._latest))
        if os.pwrite(self._file, batch, self._offsets[-1]) == len(batch):
            self._offsets.append(self._offsets[-1] + len(batch))
            self._count_on_disk = len(self)
            self._latest = []
