import gc
import os

import pytest

# Every core already runs a worker, and idle BLAS threads would spin beside them.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Two sets of tests that share few kernels. The first worker starts on one, and the second on the other.
_FIRST = ("asymptotics/mixtures/", "asymptotics/estimators/", "asymptotics/selection/")
_SECOND = ("asymptotics/networks/", "asymptotics/suprema/", "simulations/verifying/")
_REAL_PDFS = ("analysis/report/", "analysis/test_selection_page.py", "simulations/verifying/test_verify.py")
_REAL_PDFS += ("test_docs.py::test_the_examples_run[figures", "test_docs.py::test_the_examples_run[tutorial")


def _is_in(item, places):
    return item.nodeid.removeprefix("tests/").startswith(places)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """xdist deals out equal stretches. Workers that needed the same kernels would wait for each other."""
    if workers := getattr(config, "workerinput", {}).get("workercount"):
        first = [item for place in _FIRST for item in items if _is_in(item, place)]
        second = [item for place in _SECOND for item in items if _is_in(item, place)]
        others = [item for item in items if not _is_in(item, _FIRST + _SECOND)]
        cut = max(len(items) // workers - len(first), 0)
        items[:] = first + others[:cut] + second + others[cut:]


def pytest_collection_finish():
    """The garbage collector would otherwise scan every imported library hundreds of times."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def pdfs_only_where_they_are_checked(request, monkeypatch):
    """A PDF embeds its fonts, which takes longer than drawing the PNG beside it."""
    if not _is_in(request.node, _REAL_PDFS):
        from matplotlib.backends.backend_pdf import FigureCanvasPdf

        monkeypatch.setattr(FigureCanvasPdf, "print_pdf", lambda canvas, file, **options: None)
