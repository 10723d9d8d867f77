"""Older folders in today's terms. Shards are converted as they are read, and never rewritten.

So an upgrade is one atomic write, that of `sweep.json`, and a kill at any moment loses nothing.
"""

import json
from typing import Any

import numpy as np
import pyarrow as pa

_HARTIGAN_COMPRESSED_ABOVE = 10**4
_FAR: dict[str, Any] = {"sampler": "auto"}
_MEASURED: dict[str, Any] = {"generalisation": False}
_POWER = _MEASURED | {"alternative": None, "effect": 0.0, "shrinking": False}
_REGRESSION = _FAR | _POWER | {"noise": "gaussian", "unknown_sigma": False}
_SMOOTH = _REGRESSION | {"bound": None, "refinement": None}
_SETTINGS_GAINED: dict[str, dict[str, Any]] = {
    "hartigan": _FAR,
    "interval": _REGRESSION,
    "steps": _REGRESSION,
    "bell": _SMOOTH,
    "network": _SMOOTH,
    "regular": _POWER,
    "residual-step": _POWER,
    "penalised": _MEASURED | {"penalty": "conic", "strength": None},
    "size-network": {"inputs": 1},
}


def with_later_settings(model: str, settings: dict[str, Any]) -> dict[str, Any]:
    """Add the defaults of the settings that a model has gained, so that old and new rows form one curve."""
    gained = _SETTINGS_GAINED.get(model, {})
    return settings | {name: value for name, value in gained.items() if name not in settings}


def with_later_measures(model: str, measures: list[str]) -> list[str]:
    """A setting that shares a measure's name gets the column `with_NAME`, in old folders as in new ones."""
    gained = _MEASURED.keys() & _SETTINGS_GAINED.get(model, {}).keys()
    return [*measures, *sorted(gained.difference(measures))]


def _had_far_samples(key: str) -> bool:
    name, brace, rest = key.partition("{")
    return name == "hartigan" and not json.loads(brace + rest).get("every_point")


def from_format_1(shard: pa.Table) -> pa.Table:
    """There n was a 64-bit integer, and no column said which sampler drew a row.

    Its direct rows at an n that is now far are kept, and replayed directly. New rows at that n are far.
    """
    if shard["n"].type != pa.int64():
        raise ValueError("its n is not a whole number")
    keys, n = (shard[name].combine_chunks().dictionary_encode() for name in ("key", "n"))
    compressed = np.array([_had_far_samples(key) for key in keys.dictionary.to_pylist()], bool)
    far = compressed[keys.indices.to_numpy()] & (shard["n"].to_numpy() > _HARTIGAN_COMPRESSED_ABOVE)
    digits = pa.DictionaryArray.from_arrays(n.indices, n.dictionary.cast(pa.string()))
    # A user's model was free to give a measure this name.
    shard = shard.rename_columns(
        ["drawn_measure" if name == "drawn" else name for name in shard.column_names]
    )
    shard = shard.set_column(shard.column_names.index("n"), "n", digits)
    return shard.append_column(
        "drawn", pa.DictionaryArray.from_arrays(far.astype(np.int32), ["direct", "far"])
    )
