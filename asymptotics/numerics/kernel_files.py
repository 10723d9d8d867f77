"""Files of compiled code that any number of processes and hosts may share, with no need of a lock.

There is no index. A file is named by its key, appears whole or not at all, and begins with a checksum of the
key and the code, so that a damaged file, or another key's, reads as missing.
"""

import hashlib
import re
import secrets
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_CHECKSUM_BYTES = hashlib.sha256().digest_size


class KernelFile(NamedTuple):
    folder: Path
    name: str
    key: str

    @property
    def path(self) -> Path:
        return self.folder / f"{self.name}.{self._checksum(b'').hex()[:20]}.kernel"

    def _checksum(self, code: bytes) -> bytes:
        return hashlib.sha256(self.key.encode() + code).digest()

    def read(self) -> bytes | None:
        try:
            content = self.path.read_bytes()
        except OSError:
            return None
        code = content[_CHECKSUM_BYTES:]
        return code if content[:_CHECKSUM_BYTES] == self._checksum(code) else None

    def write(self, code: bytes) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        partial = self.path.with_suffix(f".{secrets.token_hex(6)}")
        try:
            partial.write_bytes(self._checksum(code) + code)
            partial.replace(self.path)
        finally:
            partial.unlink(missing_ok=True)


def remove_outdated(folder: Path, module: str, digest: str) -> None:
    """Delete what was compiled from the module when its sources had another digest."""
    outdated = re.compile(rf"{re.escape(module)}\..+_(?!{digest})[0-9a-f]{{12}}-\d+\.py")
    for path in folder.glob(f"{module}.*"):
        if outdated.match(path.name):
            with suppress(OSError):
                path.unlink()
