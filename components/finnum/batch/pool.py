"""Running a job in worker processes, with its outcomes in input order."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from itertools import chain, islice
from multiprocessing.context import BaseContext
from typing import NamedTuple

from ..errors import InputError
from ..inputs.items import Item
from ..outputs.rows import Result
from .checkpoint import Checkpoint
from .job import Job, Outcome, batch_by_size

_QUEUED_BATCHES_PER_WORKER = 4


class _Batch(NamedTuple):
    items: list[Item]
    saved_results: list[Result | None]  # For each item, its result from the checkpoint.

    @property
    def pending_items(self) -> list[Item]:
        pairs = zip(self.items, self.saved_results, strict=True)
        return [item for item, result in pairs if result is None]


def run_job(
    job: Job, items: Iterable[Item], core_count: int, checkpoint: Checkpoint | None = None
) -> Iterator[Outcome]:
    batches = (
        _Batch(batch, [checkpoint.load_result(item) if checkpoint else None for item in batch])
        for batch in batch_by_size(items)
    )
    for batch, outcomes in _map_batches(job, batches, core_count):
        if checkpoint:
            checkpoint.save_results(batch.pending_items, outcomes)
        remaining = iter(outcomes)
        yield from (result or next(remaining) for result in batch.saved_results)


def _map_batches(
    job: Job, batches: Iterator[_Batch], core_count: int
) -> Iterator[tuple[_Batch, list[Outcome]]]:
    """Processes parallelise the Python code too. Cores without a batch run the model's threads."""
    first_batches = list(islice(batches, core_count))
    worker_count, batches = len(first_batches), chain(first_batches, batches)
    if worker_count <= 1:
        yield from ((batch, job.run(batch.pending_items, core_count)) for batch in batches)
        return
    queue: deque[tuple[_Batch, Future[list[Outcome]]]] = deque()
    pool = ProcessPoolExecutor(worker_count, _get_context(), _initialize_worker)
    try:
        while True:
            for batch in islice(batches, _QUEUED_BATCHES_PER_WORKER * worker_count - len(queue)):
                future = pool.submit(job.run, batch.pending_items, core_count // worker_count)
                queue.append((batch, future))
            if not queue:
                return
            outcomes = queue[0][1].result()
            yield queue.popleft()[0], outcomes
    except BrokenExecutor:
        source = (queue[0][0] if queue else batch).items[0].source
        raise InputError(
            f"{source}: A worker process died on this input or a later one. If it ran out of "
            "memory, lower --cores."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _get_context() -> BaseContext:
    """`fork` is unsafe in a parent with threads. A fork server's workers share its imports."""
    if sys.platform == "win32":
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([Job.__module__])
    return context


def _initialize_worker() -> None:
    """Exit without a traceback at Ctrl-C, and when the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
