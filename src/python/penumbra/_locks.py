"""A lock that a child process can take although a thread that the fork left behind held it."""

import os
import threading
import weakref

_locks: "weakref.WeakSet[ForkSafeLock]" = weakref.WeakSet()


class ForkSafeLock:
    def __init__(self) -> None:
        self.inner = threading.Lock()
        self.interrupted = False  # Whether this process was forked while another thread held it.
        _locks.add(self)

    def __enter__(self) -> None:
        self.inner.acquire()

    def __exit__(self, *failure: object) -> None:
        self.inner.release()


def _free_in_child() -> None:
    for lock in _locks:
        if lock.inner.locked():
            lock.inner, lock.interrupted = threading.Lock(), True


os.register_at_fork(after_in_child=_free_in_child)
