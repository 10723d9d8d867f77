import threading
import time

import pytest

from simulations import sweep
from simulations.models.regression.interval import Interval
from simulations.runner import Outcome, memory
from simulations.sweeps.planning import plan
from simulations.sweeps.study import Study

GB = 10**9


@pytest.fixture(autouse=True)
def small_machine(monkeypatch):
    """It has 10 GB, and a replicate is said to hold n GB."""
    monkeypatch.setattr(memory, "available", lambda: 10 * GB)
    monkeypatch.setattr(Interval, "memory", lambda self, n: n * GB)


@pytest.mark.parametrize("action", [sweep, plan])
def test_what_cannot_fit_is_refused_before_a_folder_is_made(tmp_path, action):
    with pytest.raises(MemoryError, match=r"n = 11 needs 11.0 GB .* has 10.0 GB"):
        action(Study("interval", n=[2, 11], replicates=1), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_finished_cells_need_no_room(tmp_path, monkeypatch):
    sweep(Study("interval", n=[2, 9], replicates=2), tmp_path)
    monkeypatch.setattr(memory, "available", lambda: 3 * GB)
    assert len(sweep(Study("interval", n=[2, 9], replicates=[5, 2]), tmp_path)) == 7


def test_large_replicates_take_turns_and_small_ones_do_not(tmp_path, monkeypatch):
    held, seen, lock = [], [], threading.Lock()

    def replicate(self, n, generator):
        with lock:
            held.append(n)
            seen.append(list(held))
        time.sleep(0.01)
        sum(range(20_000))  # too much work to count as a tiny replicate
        with lock:
            held.remove(n)
        return Outcome(1.0, True, {})

    monkeypatch.setattr(Interval, "replicate", replicate)
    assert len(sweep(Study("interval", n=[6, 1], replicates=[10, 40]), tmp_path, workers=4)) == 50
    assert max(map(sum, seen)) <= 10
    assert any(6 in together and len(together) == 4 for together in seen)


def test_the_stated_limit_is_enforced():
    with pytest.raises(ValueError, match="at most 1,000,000,000, not 1,000,000,001"):
        Study("interval", n=10**9 + 1, replicates=1, settings={"sampler": "direct"})


@pytest.mark.parametrize(
    ("line", "folder", "name", "usage", "prefix"),
    [
        ("0::/job/step", "", "memory.max", "memory.current", ""),
        ("4:memory:/job/step", "memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
    ],
)
def test_what_is_left_in_an_enclosing_control_group_is_found(tmp_path, line, folder, name, usage, prefix):
    assert list(memory.cgroup_room(100, tmp_path)) == []
    job = tmp_path / "sys/fs/cgroup" / folder / "job"
    (job / "step").mkdir(parents=True)
    (job / "step" / name).write_text("max\n")
    (job / name).write_text("4000\n")
    (tmp_path / "proc/self").mkdir(parents=True)
    (tmp_path / "proc/self/cgroup").write_text(f"3:cpu:/job\n{line}\n")
    assert list(memory.cgroup_room(100, tmp_path)) == [3900]
    (job / usage).write_text("3500\n")
    (job / "memory.stat").write_text(f"anon 2500\n{prefix}active_file 300\n{prefix}inactive_file 700\n")
    assert list(memory.cgroup_room(100, tmp_path)) == [1500]
