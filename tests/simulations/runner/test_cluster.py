"""Against a real `dask scheduler` and real `dask worker` processes, all on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from distributed import Client
from pandas.testing import assert_frame_equal

import simulations
from simulations import sweep
from simulations.runner import cluster
from simulations.storage.loading import load
from simulations.sweeps.quotas import probe_jobs
from simulations.sweeps.study import Study

BIN = Path(sys.executable).parent
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# On a worker, a replicate at n = 7 says that it has begun, and waits for the test to let it go on.
GATED = """
import os, pathlib, time

def f(n, generator, settings):
    if n == 7 and "GATE" in os.environ:
        gate = pathlib.Path(os.environ["GATE"])
        (gate / f"busy-{os.getpid()}").touch()
        while not (gate / f"open-{os.getpid()}").exists():
            time.sleep(0.01)
    return {"value": generator.random() + float(os.environ.get("BIAS", 0)), "other": generator.random()}
"""


def until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def _start(self, *arguments, **environment):
        with open(self.folder / "log", "ab") as log:
            self.processes.append(
                subprocess.Popen(
                    [BIN / "dask", *arguments, *LOOPBACK],
                    cwd=self.folder,
                    env=os.environ | {"GATE": str(self.folder)} | environment,
                    stderr=log,
                )
            )
        return self.processes[-1]

    def worker(self, **environment):
        options = ["--no-nanny", "--nthreads", "1", "--memory-limit", "2GB", "--local-directory", self.folder]
        return self._start("worker", self.address, *options, **environment)

    def await_busy(self, worker, running):
        until(lambda: (self.folder / f"busy-{worker.pid}").exists() or running.done())
        assert not running.done(), running.result()

    def release(self, worker):
        (self.folder / f"open-{worker.pid}").touch()


@pytest.fixture
def dask(tmp_path_factory):
    started = Cluster(tmp_path_factory.mktemp("cluster"))
    yield started
    for process in started.processes:
        process.kill()
        process.wait()


@pytest.fixture
def background():
    pool = ThreadPoolExecutor(1)
    yield pool.submit
    pool.shutdown(wait=False)


@pytest.fixture
def study(tmp_path, monkeypatch):
    """Its file is gone once it is read, so workers can have it only from the task."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("simulations.py").write_text(GATED)
    design = Study("simulations.py:f", n=[7, 50], replicates=40, seed=3)
    Path("simulations.py").unlink()
    return design


def test_rows_are_those_of_a_local_run_although_workers_come_and_go(dask, study, background):
    first = dask.worker()
    with Client(dask.address, set_as_default=False) as client:
        running = background(sweep, study, "remote", client=client, progress=False)
        dask.await_busy(first, running)
        late = dask.worker()
        dask.await_busy(late, running)
        for process in dask.processes:
            ports = [c.laddr for c in psutil.Process(process.pid).net_connections() if c.status == "LISTEN"]
            assert {port.ip for port in ports} == {"127.0.0.1"}
        first.kill()
        dask.release(late)
        assert_frame_equal(running.result(90), sweep(study, "local", progress=False), check_exact=True)

        with cluster.connect(client, probe_jobs(study)) as (_, threads, memory):
            assert (threads, memory) == (1, 1_600_000_000)

        far = Study("synthetic", n="1e2..1e100:3", replicates=5)
        remote = sweep(far, "far", client=client, progress=False)
        assert_frame_equal(remote, sweep(far, "far here", progress=False), check_exact=True)

        scale = 3.0
        closure = Study(lambda n, generator, settings: scale * generator.random(), n=9, replicates=20)
        remote = sweep(closure, "closure", client=client, progress=False)
        assert_frame_equal(remote, sweep(closure, "local closure", progress=False), check_exact=True)

    line = f"sweep --model interval --n 50,2000 --replicates 200 --out command --scheduler {dask.address}"
    subprocess.run([BIN / "asymptotics", *line.split()], check=True, timeout=120)
    local = sweep(Study("interval", n=[50, 2000], replicates=200), "interval", progress=False)
    assert_frame_equal(load("command"), local, check_exact=True)


def test_workers_with_other_code_are_refused_early_or_late(dask, study, background, tmp_path):
    honest = dask.worker()
    running = background(sweep, study, "out", client=dask.address, progress=False)
    dask.await_busy(honest, running)
    biased = dask.worker(BIAS="0.001")
    with pytest.raises(ValueError, match=r"worker at tcp://127.0.0.1:\d+ is refused: it computes other"):
        running.result(90)
    biased.kill()
    dask.release(honest)
    resumed = sweep(study, "out", client=dask.address, progress=False)
    assert_frame_equal(resumed, sweep(study, "local", progress=False), check_exact=True)

    edited = shutil.copytree(Path(simulations.__file__).parent, tmp_path / "edited" / "simulations")
    shutil.copytree(Path(simulations.__file__).parents[1] / "asymptotics", edited.with_name("asymptotics"))
    with open(edited / "streams.py", "a") as file:
        file.write("CHANGED = True\n")
    honest.kill()
    dask.worker(PYTHONPATH=str(edited.parent))
    with pytest.raises(ValueError, match=r"refused: its simulations/streams\.py differs"):
        sweep(study, "never", client=dask.address, progress=False)
    assert not Path("never/sweep.json").exists()


def test_a_lost_scheduler_ends_the_run_with_advice(dask, study, background):
    worker = dask.worker()
    running = background(sweep, study, "out", client=dask.address, progress=False)
    dask.await_busy(worker, running)
    dask.scheduler.kill()
    with pytest.raises(ConnectionError, match=r"Lost the scheduler.*same command"):
        running.result(60)


def test_an_unreachable_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(ConnectionError, match=f"answered at {address}"), cluster.connect(address, {}):
            pass


@pytest.mark.parametrize("address", ["", 8786, "nothing://at-all"])
def test_what_is_no_address_is_refused(address):
    with pytest.raises(ValueError, match="scheduler's address"), cluster.connect(address, {}):
        pass


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ValueError, match="`cluster` extra"), cluster.connect("", {}):
        pass
