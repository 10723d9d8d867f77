import hashlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import stats
from threadpoolctl import threadpool_info

from simulations.runner import Execution, Job, Outcome, compute, threads
from simulations.runner.streams import stream, stream_key


def test_the_stream_is_the_documented_one():
    """Stored results depend on this. The state follows PCG's own seeding rule, in plain integers."""
    words = np.frombuffer(hashlib.shake_256(b'[1, "interval{}", 100]7').digest(32), "<u8").tolist()
    start, increment = words[0] << 64 | words[1], (words[2] << 65 | words[3] << 1 | 1) % 2**128
    state = ((increment + start) * 0x2360ED051FC65DA44385DF649FCCF645 + increment) % 2**128
    found = stream(stream_key(1, "interval{}", 100), 7).bit_generator.state["state"]
    assert found == {"state": state, "inc": increment}


def test_neighbouring_and_spawned_streams_are_unrelated():
    generators = [
        stream(stream_key(seed, name, n), replicate)
        for seed in (1, 2**127, 2**127 + 1)
        for name in "ab"
        for n in (1, 11)
        for replicate in range(200)
    ]
    generators += generators[0].spawn(2) + generators[0].spawn(2)
    first = np.array([generator.random() for generator in generators])
    assert len(set(first)) == len(first)
    assert stats.kstest(first, "uniform").pvalue > 0.001
    assert stats.pearsonr(first[1:], first[:-1]).pvalue > 0.001


def uniform(n, generator):
    return Outcome(n + generator.random(), True, {})


def test_each_replicate_is_computed_once_from_its_own_stream():
    wanted = [np.arange(0, 900, 3), np.arange(0), np.array([5])]
    jobs = [Job(uniform, n, b"key", replicates) for n, replicates in enumerate(wanted)]
    with ThreadPoolExecutor(3) as pool:
        run = Execution(jobs, pool, 3)
        assert run.seconds_left() is None
        found = [
            (n, *row)
            for n, batch in filter(None, run)
            for row in zip(batch.replicate, batch.value, strict=True)
        ]
    assert sorted(found) == [(n, r, n + stream(b"key", r).random()) for n in range(3) for r in wanted[n]]
    assert run.seconds_left() == 0


def test_a_value_that_is_not_finite_is_a_failure():
    batch = compute(Job(lambda n, generator: Outcome(np.inf, True, {}), 1, b"", np.arange(1)))
    assert np.isnan(batch.value[0])
    assert batch.error == ["ArithmeticError: the value is inf"]


def test_lack_of_memory_is_not_blamed_on_the_replicate():
    with pytest.raises(MemoryError):
        compute(Job(lambda n, generator: np.empty(n), 2**58, b"", np.arange(1)))


def test_blas_has_one_thread_under_the_workers():
    with threads(2) as pool:
        libraries = pool.submit(threadpool_info).result()
    assert {library["num_threads"] for library in libraries if library["user_api"] == "blas"} == {1}
