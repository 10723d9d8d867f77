"""Accidents that befall real processes."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from pandas.testing import assert_frame_equal

from simulations import sweep
from simulations.storage.loading import load
from simulations.sweeps.study import Study

COMMAND = Path(sys.executable).with_name("asymptotics")
LINE = ["sweep", "--model", "interval", "--n", "100", "--out", "out", "--quiet", "--replicates"]


def assert_whole(folder, replicates):
    fresh = sweep(Study("interval", n=100, replicates=replicates), folder / "fresh")
    assert_frame_equal(load(folder / "out"), fresh, check_exact=True)
    assert sum(pq.read_metadata(path).num_rows for path in folder.glob("out/shards/*")) == replicates


def test_two_commands_on_one_folder(tmp_path):
    runs = [subprocess.Popen([COMMAND, *LINE, count], cwd=tmp_path) for count in ("40000", "50000")]
    try:
        assert [run.wait(timeout=120) for run in runs] == [0, 0]
    finally:
        for run in runs:
            run.kill()
    assert_whole(tmp_path, 50_000)


def test_a_write_that_the_system_refuses(tmp_path):
    pytest.importorskip("resource")
    saved = sweep(Study("interval", n=100, replicates=50), tmp_path / "out")
    code = (
        "from resource import RLIMIT_FSIZE, setrlimit; from simulations.cli import main;"
        "setrlimit(RLIMIT_FSIZE, (20_000, 20_000)); main()"
    )
    line = [sys.executable, "-B", "-c", code, *LINE, "9000"]
    run = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert run.returncode == 1
    assert "File too large" in run.stderr and "same command" in run.stderr and "Traceback" not in run.stderr
    assert_frame_equal(load(tmp_path / "out").head(50), saved)
    sweep(Study("interval", n=100, replicates=9000), tmp_path / "out")
    assert_whole(tmp_path, 9000)


ENDLESS = """
import numba, pathlib
from simulations.cli import main
from simulations.models.regression.interval import Interval

@numba.njit("float64(float64)", nogil=True)
def spin(x):
    while x >= 0:
        x = (x + 1) % 7
    return x

calls, original = iter(range(1)), Interval.replicate
def replicate(*args):
    if next(calls, None) is None:
        pathlib.Path("spinning").touch()
        spin(0.0)
    return original(*args)

Interval.replicate = replicate
main()
"""


def test_ctrl_c_does_not_wait_for_a_kernel_that_never_ends(tmp_path):
    line = [sys.executable, "-c", ENDLESS, *LINE, "5", "--workers", "1"]
    with subprocess.Popen(line, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        try:
            while process.poll() is None and not (tmp_path / "spinning").exists():
                time.sleep(0.05)
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            said = process.communicate(timeout=30)[1]
        finally:
            process.kill()
    assert process.returncode == 130
    assert "run the same command" in said and "Traceback" not in said
    assert len(load(tmp_path / "out")) == 1
