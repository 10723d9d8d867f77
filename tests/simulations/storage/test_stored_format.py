"""Every version must open tests/data/sweep-format-1 whole. Never regenerate that folder or its CSV."""

from io import StringIO
from pathlib import Path

import pandas as pd
from pandas.testing import assert_frame_equal

from simulations.storage.loading import describe, load

FOLDER = Path(__file__).parents[2] / "data" / "sweep-format-1"


def test_every_row_and_column_is_read():
    expected = pd.read_csv(FOLDER.with_suffix(".csv"))
    found = load(FOLDER)
    assert (len(found), found["error"].count(), found["upper"].count()) == (12, 1, 4)
    assert_frame_equal(
        pd.read_csv(StringIO(found[expected.columns].to_csv(index=False))), expected, check_exact=True
    )


def test_the_design_is_read():
    design = describe(FOLDER)
    assert (design["format"], design["seed"], design["title"]) == (1, 2**127 + 12345, "Format 1: δ log n")
    bell, interval = design["models"]
    assert (bell["model"], bell["settings"]["upper"], interval["law"]) == ("bell", True, "log")
    assert interval["cells"] == [
        {"n": 20, "replicates": 4, "done": 4, "failed": 1, "standard_error": 0.5},
        {"n": 50, "replicates": 4, "done": 4, "failed": 0, "standard_error": 0.5},
    ]
