"""The runner on a Dask cluster.

Each Dask thread drives a worker as a local run does, so isolation, crashes, timeouts and printed
output are the same.
"""

import os
import threading
import time
import uuid
from asyncio import CancelledError
from contextlib import suppress
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from typing import Any

from repro.harness.errors import UsageError
from repro.harness.execute.packing import pack, unpack
from repro.harness.execute.task import Failures, Replies, Reply, Task
from repro.harness.execute.worker import Worker

_CONNECT_SECONDS = 30
SECONDS_WITHOUT_WORKERS = 15
"""Long enough for Dask to restart a worker that died."""
_workers: dict[tuple[str, int], Worker] = {}
"""On a Dask worker: the process of each run and thread."""


class Cluster:
    """Runs tasks on a Dask cluster. The files of a run come back with its reply."""

    step = ""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise UsageError(
                "--scheduler needs the extra `dask`: install repro-harness[dask]"
            ) from None
        self._run = uuid.uuid4().hex
        try:
            self._client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
            self._client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            raise UsageError(f"no Dask cluster with a worker at {address}: {error}") from None

    def __call__(self, tasks: list[Task]) -> Replies:
        """Dask runs a batch again elsewhere if its worker is lost."""
        threads = max(1, self._threads())
        size = min(64, 1 + len(tasks) // (16 * threads))
        waiting = [tasks[start : start + size] for start in range(0, len(tasks), size)][::-1]
        running: dict[Any, list[Task]] = {}
        ended: SimpleQueue[Any] = SimpleQueue()
        failures, last_seen = Failures(), time.monotonic()
        while waiting or running:
            while waiting and len(running) < 4 * threads:
                if batch := [task for task in waiting.pop() if not failures.is_moot(task)]:
                    future = self._client.submit(_Batch(self._run, batch), pure=False)
                    running[future] = batch
                    future.add_done_callback(ended.put)
            try:
                future = ended.get(timeout=0.5 if running else 0)
                replies = _replies(future, running.pop(future))
            except Empty:
                replies = []
            if replies or self._threads():
                last_seen = time.monotonic()
            elif time.monotonic() - last_seen > SECONDS_WITHOUT_WORKERS:
                lost = [task for batch in (*running.values(), *waiting) for task in batch]
                yield [(task, Reply(error="the cluster has no worker left")) for task in lost]
                return
            for task, reply in replies:
                failures.note(task, reply)
            yield replies

    def _threads(self) -> int:
        if self._client.status == "running":
            with suppress(OSError):
                return sum(self._client.nthreads().values())
        return 0

    def close(self) -> None:
        if self._threads():
            with suppress(OSError):
                self._client.run(_release, self._run, on_error="ignore")
        self._client.close()


def _replies(future: Any, batch: list[Task]) -> list[tuple[Task, Reply]]:
    try:
        results = future.result()
        for task, (_, packed) in zip(batch, results, strict=True):
            if packed:
                unpack(packed, task.kept)
        return [(task, reply) for task, (reply, _) in zip(batch, results, strict=True)]
    except (Exception, CancelledError) as error:
        return [(task, Reply(error=f"the cluster could not run it: {error!r}")) for task in batch]


class _Batch:
    """A callable, because Dask would look for keys and tasks inside plain lists and tuples."""

    def __init__(self, run: str, tasks: list[Task]) -> None:
        self.run, self.tasks = run, tasks

    def __call__(self) -> list[tuple[Reply, bytes]]:
        """Return each task's reply, and the files that are to be kept."""
        key = self.run, threading.get_ident()
        if key not in _workers:
            _workers[key] = Worker(threads=1)
        with TemporaryDirectory(prefix="repro-") as folder:
            tasks = [
                task._replace(kept=os.path.join(folder, str(number))) if task.kept else task
                for number, task in enumerate(self.tasks)
            ]
            replies = _workers[key].run(tasks)
            return [(reply, pack(task.kept) if task.kept else b"") for task, reply in replies]


def _release(run: str) -> None:
    for key in [key for key in list(_workers) if key[0] == run]:
        _workers.pop(key).close()
