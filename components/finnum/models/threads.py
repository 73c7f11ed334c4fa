"""The number of threads that inference uses."""

import multiprocessing
import os


def get_default_thread_count() -> int:
    """Return 1 in a worker process, as of `nlp.pipe(n_process=2)`: its siblings need the cores."""
    return 1 if multiprocessing.parent_process() else os.process_cpu_count() or 1
