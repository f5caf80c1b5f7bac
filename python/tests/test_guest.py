"""Living in someone else's interpreter: signals, threads, forks and memory."""

import faulthandler
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import pytest
from support import shifted
from threadpoolctl import threadpool_info, threadpool_limits

import dadl


@pytest.fixture
def ctrl_c() -> Iterator[None]:
    """Heeds SIGINT, which a shell's background jobs ignore; ends the run if a call never stops."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    faulthandler.dump_traceback_later(120, exit=True)
    yield
    faulthandler.cancel_dump_traceback_later()
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("ctrl_c")
def test_ctrl_c_stops_a_long_call_and_other_threads_run_meanwhile() -> None:
    """Either would take hours, and the timer's thread can only fire if the lock is released."""
    xs, ys, xt, _ = shifted(3000)
    model = dadl.Classifier("forest", search={"trees": range(1000, 5000)})
    work: Any
    for work in (partial(model.fit, xs, ys, target=(xt, ys)),
                 partial(dadl.learn_dictionary, xs, 8, 0.1, epochs=10**9)):
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        with pytest.raises(KeyboardInterrupt):
            work()
    assert not hasattr(model, "classes_")


def test_thread_settings_are_left_alone() -> None:
    xs, ys, xt, _ = shifted()
    with threadpool_limits(2):
        before = threadpool_info()
        dadl.Classifier().fit(xs, ys, target=xt).predict(xt)
        assert threadpool_info() == before


def test_threads_may_share_a_model() -> None:
    xs, ys, xt, _ = shifted()
    model = dadl.Classifier("sa").fit(xs, ys, target=xt)
    with ThreadPoolExecutor(4) as pool:
        for z in pool.map(model.transform, [xt] * 200):
            assert np.array_equal(z, model.transform(xt))


def accuracy(seed: int) -> float:
    xs, ys, xt, yt = shifted(600, seed)
    return float(dadl.Classifier().fit(xs, ys, target=xt).score(xt, yt))


def test_a_forked_child_fits_too() -> None:
    here = accuracy(0)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(accuracy, (0,)).get(timeout=120) == here


def test_a_child_forked_during_a_call_can_use_the_model() -> None:
    xs, ys, _, _ = shifted()
    model = dadl.Classifier("forest").fit(xs, ys)
    busy = threading.Thread(target=model.predict, args=(np.tile(xs, (1000, 1)),))
    busy.start()
    while busy.is_alive() and model._handle.lock.acquire(blocking=False):
        model._handle.lock.release()
        time.sleep(0.001)
    assert busy.is_alive()
    child = os.fork()
    if child == 0:
        signal.alarm(60)
        try:
            os._exit(int(model.score(xs, ys) < 0.9))
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0
    busy.join()
    assert model.score(xs, ys) > 0.9


@pytest.mark.whole("needs the wheel")
def test_the_wheels_openblas_lives_beside_numpys() -> None:
    """Each has its own threads, and each gives the same numbers while the other works."""
    def pools(ours: bool) -> list[int]:
        return [pool["num_threads"] for pool in threadpool_info()
                if pool["user_api"] == "blas" and ("dadl.libs" in pool["filepath"]) == ours]

    xs, ys, xt, _ = shifted(1500)
    a = np.random.default_rng(0).normal(size=(300, 300))
    with threadpool_limits(2), ThreadPoolExecutor(1) as pool:
        assert set(pools(True)) == set(pools(False)) == {2}
        product, alone = a @ a, dadl.Classifier().fit(xs, ys, target=xt).predict_proba(xt)
        fitting = pool.submit(dadl.Classifier().fit, xs, ys, target=xt)
        while not fitting.done():
            assert np.array_equal(a @ a, product) and set(pools(False)) == {2}
        assert np.array_equal(fitting.result().predict_proba(xt), alone)


def test_a_lack_of_memory_is_a_memory_error() -> None:
    program = """
import resource, numpy, dadl
x = numpy.zeros((1000, 50_000))
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + x.nbytes // 2,) * 2)
dadl.Classifier("svm").fit(x, numpy.arange(1000) % 2)
"""
    errors = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
    assert "MemoryError: out of memory" in errors
