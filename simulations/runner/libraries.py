"""The libraries that turn a random stream into a sample.

A feature release of one may change a sampler in one sample of thousands, which no spot check sees.
"""

from collections.abc import Mapping
from importlib.metadata import version

SAMPLING = ("numpy", "scipy", "numba")
# Taken on import: a process goes on running the libraries that it loaded.
VERSIONS = {name: version(name) for name in SAMPLING}


def feature_release(number: str) -> str:
    """2.4 of 2.4.6."""
    return ".".join(number.split(".")[:2])


def other_releases(old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    """Those that are in another feature release."""
    return [name for name in SAMPLING if feature_release(old.get(name, "")) != feature_release(new[name])]
