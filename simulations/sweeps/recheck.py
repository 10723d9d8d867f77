"""Does today's code compute the rows that a folder holds?"""

from collections.abc import Iterator, Mapping

import pandas as pd

from asymptotics.numerics.sizes import size_label
from simulations.model import SweepModel
from simulations.runner.pool import Pool
from simulations.runner.tolerance import differences
from simulations.storage import store
from simulations.storage.manifest import label
from simulations.sweeps.quotas import job_of
from simulations.sweeps.study import Study

RECHECK_ROWS = 3
RECHECK_SECONDS = 0.5


def stored_differences(study: Study, rows: pd.DataFrame, pool: Pool) -> Iterator[str]:
    """Recompute a few stored rows of every model, and name each figure that comes out otherwise.

    Unlike a version number or a digest of the source, this lets a harmless upgrade through.
    """
    models = study.models
    samples = [
        found for found in _rows_to_recheck(rows, models) if models[found[0]].memory(found[1]) <= pool.largest
    ]
    jobs = [job_of(study, models[key], n, stored.index.to_numpy()) for key, n, stored in samples]
    for index, batch in filter(None, pool.start(jobs)):
        key, n, stored = samples[index]
        old = stored[["value", "exact", *stored.columns.difference(store.SCHEMA.names)]]
        new = pd.DataFrame({"value": batch.value, "exact": batch.exact, **batch.measures}, batch.replicate)
        for replicate, figures in new.to_dict("index").items():
            place = f"{label(key)} at n = {size_label(n, '')}, replicate {replicate}"
            for name, before, now in differences(old.loc[replicate].to_dict(), figures):
                yield f"{place}, had {name} {before:.9g} and now has {now:.9g}"


def _rows_to_recheck(
    rows: pd.DataFrame, models: Mapping[str, SweepModel]
) -> Iterator[tuple[str, int, pd.DataFrame]]:
    """For each model and sampler, the first rows at its smallest n, and at further n while that is cheap.

    Rows that another sampler would draw today are not comparable.
    """
    for (key, drawn), of_model in rows.groupby(["key", "drawn"], observed=True):
        budget, least = RECHECK_SECONDS, 1
        for n, cell in of_model.groupby("n", observed=True):
            if models[key].drawn(int(n)) != drawn:
                continue
            seconds = max(float(cell["seconds"].min()), 1e-9)
            count = min(RECHECK_ROWS, max(least, int(budget / seconds)))
            if count:
                valued_first = cell.sort_values("error", key=pd.notna, kind="stable")
                yield key, int(n), valued_first.head(count).set_index("replicate")
            budget, least = budget - count * seconds, 0
