import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from asymptotics.numerics import jit

KERNEL = """
from asymptotics.numerics.jit import kernel
from asymptotics.inner import factor

@kernel
def outer(x):
    return factor() * x
"""
FORMULA = "from asymptotics.numerics.jit import formula\n\n@formula\ndef factor():\n    return {}\n"


def run_in_copy(folder, factor, inner="inner.py", **environment):
    package = folder / "asymptotics"
    package.mkdir(exist_ok=True)
    (package / "__init__.py").touch()
    (package / "numerics").mkdir(exist_ok=True)
    for source in [Path(jit.__file__), *Path(jit.__file__).parent.glob("kernel_*.py")]:
        shutil.copy(source, package / "numerics")
    if not (package / "outer.py").exists():
        (package / "outer.py").write_text(KERNEL)
    (package / inner).parent.mkdir(exist_ok=True)
    (package / inner).write_text(FORMULA.format(factor))
    script = "from asymptotics.outer import outer; print(outer(1), sum(outer.stats.cache_hits.values()))"
    command = [sys.executable, "-B", "-c", script]
    return subprocess.check_output(command, cwd=folder, env=os.environ | environment, text=True).split()


@pytest.mark.parametrize("inner", ["inner.py", "inner/__init__.py"])
def test_the_cache_is_used_until_a_called_formula_changes(tmp_path, inner):
    runs = [run_in_copy(tmp_path, factor, inner) for factor in (2, 2, 3)]
    assert runs == [["2", "0"], ["2", "1"], ["3", "0"]]
    if "NUMBA_CACHE_DIR" not in os.environ:
        assert len(list(tmp_path.rglob("*.kernel"))) == 2  # those of the first sources are gone


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "asymptotics").mkdir()
    blocked = tmp_path / "asymptotics" / "__pycache__"
    blocked.touch()  # a file in the folder's place stops root too
    places = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(blocked))
    assert run_in_copy(tmp_path, 2, **places) == ["2", "0"]


def test_the_cache_key_of_em_follows_every_family(tmp_path, monkeypatch):
    package = shutil.copytree(
        jit._PACKAGE, tmp_path / "asymptotics", ignore=shutil.ignore_patterns("__pycache__")
    )
    monkeypatch.setattr(jit, "_PACKAGE", package)

    def digests():
        return [
            jit.source_digest.__wrapped__(package / name) for name in ("mixtures/em.py", "networks/tanh.py")
        ]

    em, tanh = digests()
    (package / "mixtures/families/product/new.py").write_text("# EM does not import this")
    assert digests()[0] != em and digests()[1] == tanh
