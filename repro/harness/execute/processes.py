"""The two ways to give a task a clean process, and to end all that it started."""

import os
import pickle
import signal
import sys
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol

from repro.harness.execute.child import carry_out
from repro.harness.execute.compiled import Compiled, compile_module
from repro.harness.execute.task import Setting, Task
from repro.harness.execute.workspace.containment import leave_network
from repro.harness.execute.workspace.system import is_disabled
from repro.harness.provenance.accesses import Accesses
from repro.harness.provenance.trace import Trace
from repro.harness.provenance.tracing import Tracer

if TYPE_CHECKING:
    from repro.harness.provenance.observer import Observer

_SET_CHILD_SUBREAPER = 36


def python_command(module: str, *arguments: str) -> list[str]:
    """Spell the command that calls a module's `main` in a Python with our import path."""
    code = (
        f"import sys; sys.path[:] = {[os.path.abspath(entry) for entry in sys.path]!r}; "
        f"arguments = sys.argv[1:]; del sys.argv[1:]; from {module} import main; main(*arguments)"
    )
    return [sys.executable, "-u", "-X", "faulthandler", "-c", code, *arguments]


class Processes(Protocol):
    """Runs one task at a time."""

    is_observing: bool

    def start(self, task: Task) -> None: ...

    def wait(self, seconds: float) -> int | None:
        """Return the exit code, or None if it is still running. Raises SystemExit to stop."""

    def finish(self) -> Trace | None:
        """Kill the task's process and all that it started, and return what was observed of them."""


class Forked:
    """Forks each task from this process, which runs no code of the user's. Linux only."""

    def __init__(self, replies: int, private: list[int]) -> None:
        from repro.harness.linux import libc

        self._observer = _observer()
        self.is_observing = self._observer is not None
        self._replies, self._private, self._parent = replies, private, os.getppid()
        self._child, self._is_running = 0, False
        self._signals = {signal.SIGCHLD, signal.SIGTERM}
        signal.pthread_sigmask(signal.SIG_BLOCK, self._signals)
        libc.prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # Orphans become our children.
        self._tracer = Tracer()
        self._setting: Setting | None = None
        self._compiled: Compiled | None = None

    def start(self, task: Task) -> None:
        if task.setting != self._setting or (self._compiled and not self._compiled.is_current()):
            self._prepare(task.setting)
        self._child, self._is_running = os.fork(), True
        if self._child:
            if self._observer:
                accesses = Accesses(task.bounds.guard, task.folders)
                self._observer.start(self._child, accesses, is_offline=task.is_contained)
            return
        try:
            os.setpgid(0, 0)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, self._signals)
            for pipe in self._private:
                os.close(pipe)
            if task.is_contained:
                leave_network()
            if self._observer:
                self._observer.enter()
            compiled, is_observed = self._compiled, self.is_observing
            carry_out(task, self._tracer, self._replies, compiled, is_observed=is_observed)
        except BaseException:
            sys.excepthook(*sys.exc_info())
        finally:
            os._exit(1)

    def _prepare(self, setting: Setting) -> None:
        import gc
        import warnings

        self._setting = setting
        for name in setting.preload:
            with suppress(Exception):  # The run will meet the same error, and report it.
                import_module(name)
        warnings.simplefilter("default", DeprecationWarning)  # As under pytest.
        warnings.filterwarnings("ignore", "This process .* is multi-threaded", module=__name__)
        is_own = setting.module in setting.shadowed and setting.module not in setting.installed
        self._compiled = compile_module(setting.module, setting.import_path) if is_own else None
        self._tracer.settle()
        gc.freeze()  # A collection in a child would copy every page that it looks at.

    def wait(self, seconds: float) -> int | None:
        if self._observer:
            self._observer.serve(seconds)
            heard = signal.sigtimedwait({signal.SIGTERM}, 0)
        else:
            heard = signal.sigtimedwait(self._signals, seconds)
        if os.getppid() != self._parent or (heard and heard.si_signo == signal.SIGTERM):
            raise SystemExit
        ended, status = os.waitpid(self._child, os.WNOHANG)
        self._is_running = not ended
        return os.waitstatus_to_exitcode(status) if ended else None

    def finish(self) -> Trace | None:
        if self._is_running:
            os.kill(self._child, signal.SIGKILL)
        with suppress(ChildProcessError):  # This is raised once none is left.
            while True:
                if not os.waitpid(-1, os.WNOHANG)[0]:
                    for child in _children():
                        with suppress(OSError):
                            os.kill(child, signal.SIGKILL)
                    signal.sigtimedwait({signal.SIGCHLD}, 0.01)
        return self._observer.stop() if self._observer else None


def _observer() -> "Observer | None":
    if is_disabled("observer"):
        return None
    from repro.harness.provenance.observer import Observer

    try:
        return Observer()
    except OSError:
        return None


def _children() -> list[int]:
    """List this process's children. psutil would stay loaded, and so be in every later run."""
    found = []
    for entry in filter(str.isdecimal, os.listdir("/proc")):
        with suppress(OSError, IndexError), open(f"/proc/{entry}/stat", "rb") as facts:
            if int(facts.read().rpartition(b")")[2].split()[1]) == os.getpid():
                found.append(int(entry))
    return found


class Spawned:
    """Starts a new Python for each task, where forking is missing or is not safe."""

    is_observing = False

    def __init__(self, replies: str) -> None:
        import psutil

        self._replies = replies
        self._parent = psutil.Process(os.getppid())
        self._child: Any = None
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())

    def start(self, task: Task) -> None:
        import subprocess

        command = python_command(carry_out.__module__, self._replies)
        self._child = subprocess.Popen(command, stdin=subprocess.PIPE, process_group=_own_group())
        with suppress(OSError), self._child.stdin as pipe:
            pickle.dump(task, pipe)

    def wait(self, seconds: float) -> int | None:
        import subprocess

        import psutil

        if not self._parent.is_running() or self._parent.status() == psutil.STATUS_ZOMBIE:
            raise SystemExit
        with suppress(subprocess.TimeoutExpired):
            return int(self._child.wait(seconds))
        return None

    def finish(self) -> None:
        if self._child.poll() is None:
            kill_tree(self._child.pid)
        if _own_group() is not None:
            with suppress(OSError):
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.wait()


def _own_group() -> int | None:
    return None if sys.platform == "win32" else 0


def kill_tree(top: int) -> None:
    """Kill a process, its descendants, and the orphans in a session that it leads."""
    import psutil

    family = []
    with suppress(psutil.Error):
        family = [psutil.Process(top), *psutil.Process(top).children(recursive=True)]
    for process in psutil.process_iter() if sys.platform != "win32" else ():
        with suppress(OSError):
            if os.getsid(process.pid) == top:
                family.append(process)
    for process in family:
        with suppress(psutil.Error):
            process.kill()
