"""The runner that uses this machine's cores."""

import os
import threading
import time
from collections import deque
from contextlib import suppress
from queue import Empty, SimpleQueue

from repro.harness.execute.task import Failures, Replies, Reply, Task
from repro.harness.execute.worker import Worker

_LARGEST_BATCH = 64
_QUICK_SECONDS = 0.1
_HEARTBEAT_SECONDS = 0.2
_PAUSE_SECONDS = 0.02

_News = list[tuple[Task, Reply]] | BaseException | None
"""Replies, a fault of the harness's own, or None once a worker has nothing left to do."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """Workers that are started on need and kept until `close`."""

    def __init__(self, jobs: int | None = None) -> None:
        self._jobs = jobs or cores()
        self._workers: list[Worker] = []
        self.step = ""

    def __call__(self, tasks: list[Task]) -> Replies:
        busy = min(self._jobs, len(tasks))
        while len(self._workers) < busy:
            self._workers.append(Worker(max(1, cores() // busy), self._announce))
        waiting, failures = deque(tasks), Failures()
        news: SimpleQueue[_News] = SimpleQueue()
        try:
            for worker in self._workers[:busy]:
                arguments = worker, waiting, failures, news
                threading.Thread(target=self._drive, args=arguments, daemon=True).start()
            while busy:
                try:
                    item = news.get(timeout=_HEARTBEAT_SECONDS)
                except Empty:
                    item = []
                if isinstance(item, BaseException):
                    raise item
                if item is None:
                    busy -= 1
                else:
                    yield item
                if len(waiting) > _LARGEST_BATCH and news.empty():
                    time.sleep(_PAUSE_SECONDS)  # To wake for each reply costs more than judging it.
        finally:
            if busy:
                waiting.clear()
                self.close()

    def _announce(self, step: str) -> None:
        self.step = step

    def _drive(
        self, worker: Worker, waiting: deque[Task], failures: Failures, news: SimpleQueue[_News]
    ) -> None:
        """Feed one worker. Batches double while they are quick, to save round trips."""
        size = 1
        try:
            while batch := _take(waiting, min(size, 1 + len(waiting) // (8 * self._jobs))):
                start = time.monotonic()
                for task, reply in worker.run([t for t in batch if not failures.is_moot(t)]):
                    failures.note(task, reply)
                    news.put([(task, reply)])
                is_quick = time.monotonic() - start <= _QUICK_SECONDS
                size = min(2 * size, _LARGEST_BATCH) if is_quick else max(1, size // 4)
            news.put(None)
        except BaseException as error:
            news.put(error)

    def close(self) -> None:
        while self._workers:
            self._workers.pop().close()


def _take(waiting: deque[Task], count: int) -> list[Task]:
    batch: list[Task] = []
    with suppress(IndexError):
        while len(batch) < count:
            batch.append(waiting.popleft())
    return batch
