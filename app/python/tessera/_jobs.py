"""Runs a command in this process."""

import atexit
import os
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from . import _core
from .errors import OptionError

Progress = Callable[[str, float], object]
Stamps = dict[str, tuple[int, ...]]

_daemons_at_work: set[threading.Thread] = set()
_is_exiting = threading.Event()


@dataclass(frozen=True)
class Job:
    """The command that made a model. Its result depends on the format, so writing may have to run it again."""

    words: tuple[str, ...]
    inputs: Mapping[str, _core.Handle] = field(default_factory=dict)
    extension: str = ""
    run: _core.Run | None = None
    # Of the files that its flags name.
    stamps: Stamps = field(default_factory=dict)

    def can_run_again(self) -> bool:
        return stamps_of(self.stamps) == self.stamps


def stamps_of(paths: Iterable[str]) -> Stamps:
    """Returns what tells, for each path that names a file, whether it still names the same bytes."""
    found = {path: os.stat(path) for path in paths if os.path.isfile(path)}
    return {path: (status.st_ino, status.st_size, status.st_mtime_ns) for path, status in found.items()}


def execute(job: Job, progress: Progress | None) -> _core.Run:
    if any("\0" in word for word in job.words):
        raise OptionError("A name cannot contain a null character.")
    if progress is not None and not callable(progress):
        raise OptionError("progress must be a function that takes a phase and a share.", option="progress")
    thread = threading.current_thread()

    def stop_if_exiting() -> None:
        if thread.daemon and _is_exiting.is_set():
            raise SystemExit

    def tell(phase: str, done: float) -> None:
        stop_if_exiting()
        if progress is not None:
            progress(phase, done)

    if thread.daemon:
        _daemons_at_work.add(thread)
    try:
        stop_if_exiting()
        return _core.run([os.fsencode(word) for word in job.words], job.inputs, "result" + job.extension, job.run, tell)
    finally:
        _daemons_at_work.discard(thread)


@atexit.register
def _stop_daemons() -> None:
    """Python ends a daemon thread wherever it is, which aborts the process if that is inside a command."""
    _is_exiting.set()
    while any(thread.is_alive() for thread in list(_daemons_at_work)):
        time.sleep(0.01)
