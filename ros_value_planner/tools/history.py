"""A sequence that may grow for months without taking more memory."""

import contextlib
import os
import pickle
import tempfile
import weakref
import zlib
from collections.abc import Iterator
from typing import Generic, TypeVar

T = TypeVar("T")

_BATCH = 200


class History(Generic[T]):
    """All but the latest entries are in a file with no name, or in memory while a disk is full."""

    def __init__(self) -> None:
        self._latest: list[T] = []
        self._file: int | None = None
        self._shelved = 0
        # Where each batch starts in the file, and where the next one will.
        self._offsets = [0]

    def append(self, entry: T) -> None:
        """Until the next one comes, the entry can still be changed."""
        if self._latest and not len(self._latest) % _BATCH:
            with contextlib.suppress(OSError):
                self._shelve()
        self._latest.append(entry)

    def __len__(self) -> int:
        return self._shelved + len(self._latest)

    def __iter__(self) -> Iterator[T]:
        for start, end in zip(self._offsets, self._offsets[1:], strict=False):
            assert self._file is not None
            yield from pickle.loads(zlib.decompress(os.pread(self._file, end - start, start)))
        yield from self._latest

    def __getitem__(self, index: int) -> T:
        return self._latest[index] if -len(self._latest) <= index < 0 else list(self)[index]

    def _shelve(self) -> None:
        if self._file is None:
            with tempfile.TemporaryFile() as file:
                self._file = os.dup(file.fileno())
            weakref.finalize(self, os.close, self._file)
        batch = zlib.compress(pickle.dumps(self._latest))
        if os.pwrite(self._file, batch, self._offsets[-1]) == len(batch):
            self._offsets.append(self._offsets[-1] + len(batch))
            self._shelved, self._latest = len(self), []
