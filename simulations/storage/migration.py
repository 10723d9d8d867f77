"""Format 1 shards as format 2. They are converted as they are read, and never rewritten.

So an upgrade is one atomic write, that of `sweep.json`, and a kill at any moment loses nothing.
"""

import json

import numpy as np
import pyarrow as pa

_HARTIGAN_COMPRESSED_ABOVE = 10**4


def _had_far_samples(key: str) -> bool:
    name, brace, rest = key.partition("{")
    return name == "hartigan" and not json.loads(brace + rest).get("every_point")


def from_format_1(shard: pa.Table) -> pa.Table:
    """There n was a 64-bit integer, and no column said which sampler drew a row."""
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
