"""A sweep's folder: `sweep.json`, and Parquet shards that are each replaced whole or not at all."""

import logging
import os
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from simulations.runner import Batch
from simulations.storage import manifest
from simulations.storage.lock import locked
from simulations.storage.migration import from_format_1
from simulations.storage.sharing import patiently

SHARDS = "shards"
FLUSH_SECONDS = 2.0
# A shard is rewritten as it grows, until it is this large or this old.
SHARD_ROWS = 200_000
SHARD_SECONDS = 600.0
_WORD = pa.dictionary(pa.int32(), pa.string())
SCHEMA = pa.schema(
    {
        "key": _WORD,
        "n": _WORD,  # its decimal digits, since no integer type holds 1e100
        "replicate": pa.int64(),
        "value": pa.float64(),
        "exact": pa.bool_(),
        "error": pa.string(),
        "seconds": pa.float32(),
        "drawn": _WORD,
    }
)

log = logging.getLogger("simulations")


def write_atomically(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.tmp")
    try:
        with open(draft, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        patiently(draft.replace, path)
    except OSError as error:  # a full disk is reported without a file's name
        advice = "Saved work is kept: put this right, and run the same command to go on"
        raise OSError(error.errno, f"{error.strerror}: cannot write {path}. {advice}") from None
    finally:
        draft.unlink(missing_ok=True)


def require_usable(folder: Path) -> None:
    """Refuse a path that holds anything but a sweep."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise ValueError(f"{folder} is a file, not a folder")
    visible = sorted(name for name in os.listdir(folder) if not name.startswith("."))
    if visible and manifest.FILE not in visible:
        raise ValueError(
            f"{folder} holds {visible[0]} but no {manifest.FILE}. Choose an empty or new folder."
        )


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Be the folder's only writer."""
    require_usable(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        yield


def read_shards(folder: Path, seed: str) -> tuple[pa.Table, list[Path]]:
    """The rows of all sound shards, and the paths of the damaged ones."""
    tables, damaged = [SCHEMA.empty_table()], []
    for path in sorted((folder / SHARDS).glob("[!.]*.parquet")):
        content = patiently(path.read_bytes)  # not in the `try`: a file that cannot be opened is not damaged
        try:
            table = pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True).read()
            metadata = table.schema.metadata or {}
            if b"format" not in metadata:
                table = from_format_1(table)
            if not table.select(SCHEMA.names).schema.equals(SCHEMA):
                raise ValueError("its columns have other types")
        except (OSError, ValueError, KeyError, pa.ArrowNotImplementedError):
            log.warning("%s is damaged, so its rows count as missing", path)
            damaged.append(path)
            continue
        if metadata.get(b"seed") != seed.encode():
            raise ValueError(f"{path} is from a sweep with another seed than {seed}: move it out")
        tables.append(table)
    return pa.concat_tables(tables, promote_options="default"), damaged


def tidy(folder: Path, damaged: list[Path]) -> None:
    """Set damaged shards aside, and remove the drafts that a killed run left."""
    for path in damaged:
        patiently(path.replace, path.with_suffix(".damaged"))
    for draft in (folder / SHARDS).glob(".*.parquet.tmp"):
        draft.unlink()


class ShardWriter:
    """Collects batches, and saves them every few seconds and on leaving, for whatever reason."""

    def __init__(self, folder: Path, seed: str) -> None:
        self._folder = folder / SHARDS
        self._schema = SCHEMA.with_metadata({"seed": seed, "format": str(manifest.FORMAT)})
        self._folder.mkdir(exist_ok=True)
        self._start_shard()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._flush()

    def add(self, key: str, n: int, drawn: str, batch: Batch) -> None:
        size = len(batch.replicate)
        keys, sizes, samplers = (
            pa.DictionaryArray.from_arrays(np.zeros(size, np.int32), [word]) for word in (key, str(n), drawn)
        )
        columns = [keys, sizes, *batch[:4], np.full(size, batch.seconds, np.float32), samplers]
        table = pa.table(columns, schema=self._schema)
        for name, values in batch.measures.items():
            table = table.append_column(name, pa.array(values))
        self._tables.append(table)
        self._unsaved = True

    def flush_if_due(self) -> None:
        if time.monotonic() - self._flushed >= FLUSH_SECONDS:
            self._flush()

    def _start_shard(self) -> None:
        self._tables: list[pa.Table] = []
        self._unsaved = False
        self._path = self._folder / f"{uuid.uuid4().hex}.parquet"
        self._started = self._flushed = time.monotonic()

    def _flush(self) -> None:
        if not self._unsaved:
            return
        table = pa.concat_tables(self._tables, promote_options="default").combine_chunks()
        buffer = pa.BufferOutputStream()
        repetitive = ["key", "n", "error", "seconds", "drawn"]
        pq.write_table(table, buffer, use_dictionary=repetitive, write_page_checksum=True)
        write_atomically(self._path, buffer.getvalue())
        self._tables, self._unsaved, self._flushed = [table], False, time.monotonic()
        if len(table) >= SHARD_ROWS or self._flushed - self._started >= SHARD_SECONDS:
            self._start_shard()
