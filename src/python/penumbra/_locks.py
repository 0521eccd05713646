"""Locks that a child process can take, whatever the other threads of its parent were doing at the fork."""

import os
import threading
import weakref

_locks: "weakref.WeakSet[ForkSafeLock]" = weakref.WeakSet()


class ForkSafeLock:
    """For long work. The child learns that it was interrupted, and starts afresh."""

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


_awaited: "weakref.WeakSet[threading.RLock]" = weakref.WeakSet()
_awaited_guard = threading.RLock()
_held_over_fork: "list[threading.RLock]" = []


def lock_that_forks_wait_for() -> "threading.RLock":
    """For short work on what the child must inherit whole. Never hold two of them at once."""
    lock = threading.RLock()
    with _awaited_guard:
        _awaited.add(lock)
    return lock


def _take_awaited() -> None:
    _awaited_guard.acquire()
    for lock in list(_awaited):
        lock.acquire()
        _held_over_fork.append(lock)


def _release_awaited() -> None:
    while _held_over_fork:
        _held_over_fork.pop().release()
    _awaited_guard.release()


os.register_at_fork(after_in_child=_free_in_child)
os.register_at_fork(before=_take_awaited, after_in_parent=_release_awaited, after_in_child=_release_awaited)
