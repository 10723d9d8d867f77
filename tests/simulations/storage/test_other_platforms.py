"""File systems and libraries that this machine lacks, as their documentation describes them."""

import errno
import threading
from pathlib import Path

import pytest
from threadpoolctl import ThreadpoolController

from simulations import Study, load, runner, sweep
from simulations.storage import lock, sharing


def run(folder, replicates):
    return sweep(Study("synthetic", n=10, replicates=replicates), folder, 1, progress=False)


@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_without_flock_a_lock_from_another_host_is_named(code, tmp_path, monkeypatch):
    def unsupported(*arguments):
        raise OSError(code, "not supported")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", unsupported)
    monkeypatch.setattr(lock, "MARKER_SECONDS", 0.1)
    run(tmp_path, 2)
    (tmp_path / ".lock").write_text("4242\nanother-host\n")
    with pytest.raises(FileExistsError, match=r"\.lock marks the folder.*delete that file"):
        run(tmp_path, 3)
    (tmp_path / ".lock").unlink()
    assert len(run(tmp_path, 3)) == 3


@pytest.mark.parametrize("method", ["replace", "read_bytes"])
def test_a_file_that_another_process_has_open_is_tried_again(method, tmp_path, monkeypatch):
    original, calls = getattr(Path, method), []

    def busy(*arguments):
        calls.append(arguments)
        if len(calls) % 3:
            raise PermissionError(errno.EACCES, "Access is denied")
        return original(*arguments)

    run(tmp_path, 2)
    monkeypatch.setattr(Path, method, busy)
    run(tmp_path, 3)
    assert len(load(tmp_path)) == 3
    monkeypatch.setattr(sharing, "PAUSES", [])
    with pytest.raises(PermissionError):
        run(tmp_path, 4)


def test_each_thread_limits_its_own_blas(monkeypatch):
    limited, original = set(), ThreadpoolController.limit
    monkeypatch.setattr(
        ThreadpoolController,
        "limit",
        lambda self, **limits: limited.add(threading.get_ident()) or original(self, **limits),
    )
    with runner.threads(2) as pool:
        assert pool.submit(threading.get_ident).result() in limited
