"""A cached property that threads can compute side by side.

On Python 3.11, `functools.cached_property` holds one lock for all instances of a class while it computes, so
workers with different samples would take turns.
"""

import functools
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:

    class cached_property(functools.cached_property):
        def __get__(self, instance: Any, owner: type | None = None) -> Any:
            if instance is None:
                return self
            return instance.__dict__.setdefault(self.attrname, self.func(instance))
