"""Give each task a forked process, and observe it. Linux only."""

import os
import pickle
import select
import signal
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

from repro.harness.execute import forker
from repro.harness.execute.task import Setting, Task
from repro.harness.execute.workspace.system import is_disabled
from repro.harness.provenance.accesses import Accesses
from repro.harness.provenance.observer import Observer
from repro.harness.provenance.trace import Trace

if TYPE_CHECKING:
    from repro.harness.execute.workspace.namespace import Mounts

_POLL_SECONDS = 0.05


class Forked:
    """The supervisor's side of the forker. `private` are files that no run may inherit."""

    def __init__(self, replies: int, private: list[int], mounts: "Mounts | None") -> None:
        self._replies, self._private, self._mounts = replies, private, mounts
        self._parent = os.getppid()
        self._task = os.memfd_create("task")
        self._prepared_for: tuple[Setting, str, int] | None = None
        self._child, self._is_running = 0, False
        self._observer: Observer | None = None
        if not is_disabled("observer"):
            with suppress(OSError):
                self._start_forker(Observer())
        if not self._observer:
            self._start_forker(None)
        self.is_observing = self._observer is not None
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM})

    def start(self, task: Task) -> None:
        wanted = task.setting, task.folder, self._mounts.generation if self._mounts else 0
        if wanted != self._prepared_for:
            self._prepared_for = wanted
            self._order(forker.PREPARE, wanted[:2])
            while self._answer(_POLL_SECONDS) is None:
                self._stop_if_asked()
        if self._observer:
            accesses = Accesses(task.bounds.guard, task.folders)
            self._observer.start(accesses, is_offline=task.is_contained)
        self._order(forker.RUN, (task.job, *task[2:]))
        self._child, self._is_running = 0, True

    def wait(self, seconds: float) -> int | None:
        self._child = self._child or self._next_answer()  # It may be stopped before this comes.
        code = self._answer(seconds)
        self._is_running = code is None
        self._stop_if_asked()
        return code

    def finish(self) -> Trace | None:
        seen = self._observer.stop() if self._observer else None
        if self._is_running:
            if self._observer:
                self._observer.is_ending = True
            with suppress(ProcessLookupError):
                os.kill(self._child or self._next_answer(), signal.SIGKILL)
            self._next_answer()
            if self._observer:
                self._observer.is_ending = False
        return seen

    def close(self) -> None:
        os.kill(self._forker, signal.SIGKILL)
        os.waitpid(self._forker, 0)
        os.close(self._orders)
        os.close(self._answers)

    def _start_forker(self, observer: Observer | None) -> None:
        """Raise OSError if the system does not allow this observer."""
        (orders, self._orders), (self._answers, answers) = os.pipe(), os.pipe()
        self._forker = os.fork()
        if not self._forker:
            self._be_forker(forker.Channels(orders, self._task, answers, self._replies), observer)
        os.close(orders)
        os.close(answers)
        try:
            if observer:
                observer.attach(self._forker, self._answers)
        except OSError:
            self.close()
            raise
        self._observer = observer

    def _be_forker(self, channels: forker.Channels, observer: Observer | None) -> NoReturn:
        try:
            for file in (*self._private, self._orders, self._answers):
                os.close(file)
            if observer:
                observer.enter()
            join = self._mounts.follow_parent if self._mounts else bool
            forker.serve(channels, join, is_observed=observer is not None)
        except OSError as error:
            print(error, file=sys.stderr)
        finally:
            os._exit(1)

    def _order(self, order: bytes, about: object) -> None:
        os.ftruncate(self._task, os.pwrite(self._task, pickle.dumps(about), 0))
        os.write(self._orders, order)

    def _answer(self, seconds: float) -> int | None:
        """Wait so long for the forker's next number, and observe meanwhile."""
        if self._observer:
            is_ready = self._observer.serve(seconds)
        else:
            is_ready = bool(select.select([self._answers], [], [], seconds)[0])
        return self._read_answer() if is_ready else None

    def _next_answer(self) -> int:
        while (answer := self._answer(_POLL_SECONDS)) is None:
            pass
        return answer

    def _read_answer(self) -> int:
        answer = os.read(self._answers, forker.NUMBER.size)
        if not answer:  # The forker was killed. Whoever started this worker ends what is left.
            self._is_running = False
            raise SystemExit(1)
        return int(forker.NUMBER.unpack(answer)[0])

    def _stop_if_asked(self) -> None:
        if os.getppid() != self._parent or signal.SIGTERM in signal.sigpending():
            raise SystemExit
