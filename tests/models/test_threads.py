from concurrent.futures import ProcessPoolExecutor

from finnum.models.threads import get_default_thread_count


def test_a_worker_process_uses_one_thread(monkeypatch):
    monkeypatch.setattr("os.process_cpu_count", lambda: 8)
    assert get_default_thread_count() == 8
    with ProcessPoolExecutor(1) as pool:
        assert pool.submit(get_default_thread_count).result() == 1
