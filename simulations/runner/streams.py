"""One random stream for each (seed, cell, replicate), whoever computes it and in whatever order.

The stream is PCG64, seeded with SHAKE-256 of the seed, the cell's name and the replicate's number.
NumPy's `SeedSequence` does the same job, but takes longer than a whole replicate at n = 100.
Stored results depend on every byte of this scheme, so it can never change.
"""

import json
from hashlib import shake_256
from typing import Any, Self

import numpy as np
from numpy.random import PCG64, Generator
from numpy.random.bit_generator import ISpawnableSeedSequence


class _HashedSeed(ISpawnableSeedSequence):
    def __init__(self, key: bytes) -> None:
        self.key = key
        self.children = 0

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> Any:
        word = np.dtype(dtype)
        return np.frombuffer(shake_256(self.key).digest(n_words * word.itemsize), word)

    def spawn(self, n_children: int) -> list[Self]:
        first, self.children = self.children, self.children + n_children
        return [type(self)(b"%b/%d" % (self.key, child)) for child in range(first, self.children)]


def stream_key(seed: int, name: str, n: int, paired: bool = False) -> bytes:
    """What the replicates of one cell have in common. In a paired study all models share it."""
    return json.dumps([seed, "paired" if paired else name, n]).encode()


def stream(key: bytes, replicate: int) -> Generator:
    return Generator(PCG64(_HashedSeed(b"%b%d" % (key, replicate))))  # type: ignore[arg-type]


def was_used(generator: Generator, key: bytes, replicate: int) -> bool:
    """Whether anything has been drawn or spawned from this replicate's stream."""
    bits = generator.bit_generator
    return (
        bool(getattr(bits.seed_seq, "children", 0))
        or bits.state != stream(key, replicate).bit_generator.state
    )
