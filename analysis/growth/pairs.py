"""The difference of two curves, replicate by replicate."""

import pandas as pd

from analysis.tables import check, require_one_curve


def _numbered(rows: pd.DataFrame) -> pd.DataFrame:
    check(rows)
    require_one_curve(rows)
    if "replicate" not in rows:
        raise ValueError("a difference pairs rows by n and replicate, but a table has no column 'replicate'")
    # Sweeps of several seeds repeat each number, in the same order for both curves.
    return rows[["n", "replicate", "value"]].assign(turn=rows.groupby(["n", "replicate"]).cumcount())


def difference(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """`first` minus `second`, each the rows of one curve, wherever both have the same n and replicate.

    The result has the columns n, replicate and value, which is NaN if either replicate failed. In a paired
    study both saw the same sample, and most of their noise cancels. Otherwise it adds up.
    """
    both = _numbered(first).merge(_numbered(second), on=["n", "replicate", "turn"], suffixes=("", "_second"))
    if both.empty:
        raise ValueError("the two curves share no n and replicate")
    return both[["n", "replicate"]].assign(value=both["value"] - both["value_second"])
