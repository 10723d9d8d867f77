"""`sweep.json`: what a folder's rows mean. It is plain data, and is read without building any model."""

import json
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from asymptotics.numerics.sizes import require_distinct
from simulations.messages import in_one_line
from simulations.runner.libraries import VERSIONS
from simulations.storage.migration import with_later_measures, with_later_settings
from simulations.storage.sharing import patiently

FORMAT = 2
FILE = "sweep.json"
_PACKAGES = ("conic-asymptotics", "numpy", "scipy", "numba", "scikit-learn", "pyarrow")


class Entry(BaseModel):
    """One model with one choice of settings. `replicates` is the most ever asked for at each n."""

    model: str
    settings: dict[str, Any]
    measures: list[str]
    summary: str
    law: str | None
    formula: str
    is_supremum: bool = True
    replicates: dict[int, int]
    standard_errors: dict[int, float] = {}  # the smallest ever asked for, at the n that asked for one
    code: dict[str, str] = {}  # digests of the user's code that gives these rows, if any


class Manifest(BaseModel):
    format: int = FORMAT
    seed: str  # as text, because many JSON readers round long integers
    paired: bool = False
    title: str
    aims: str
    models: dict[str, Entry]
    versions: list[dict[str, str]]  # each environment that has added rows, the latest last

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        path = folder / FILE
        if not path.is_file():
            raise FileNotFoundError(f"{folder} holds no sweep: it has no {FILE}")
        try:
            fields = json.loads(patiently(path.read_bytes))
        except ValueError as error:
            raise ValueError(f"{path} is damaged: {error}") from None
        if isinstance(fields, dict) and fields.get("format", FORMAT) not in range(1, FORMAT + 1):
            raise ValueError(
                f"{path} has format {fields['format']!r}, but this version reads formats 1 to {FORMAT}"
            )
        try:
            manifest = cls.model_validate(fields)
        except ValidationError as error:
            raise ValueError(f"{path} does not describe a sweep: {in_one_line(error)}") from None
        for entry in manifest.models.values():
            entry.settings = with_later_settings(entry.model, entry.settings)
            entry.measures = with_later_measures(entry.model, entry.measures)
        return manifest

    def extended_by(self, new: "Manifest") -> "Manifest":
        """The union of two designs. The new one may add n, replicates and models, and change nothing."""
        if new.seed != self.seed:
            raise ValueError(f"its seed is {self.seed}, not {new.seed}")
        if new.paired != self.paired:
            raise ValueError(f"its models have {'paired' if self.paired else 'independent'} samples")
        models = dict(new.models)
        for key, old in self.models.items():
            if key not in models:
                raise ValueError(f"it has {label(key)}, but this study has {', '.join(map(label, models))}")
            entry = models[key]
            for name, value in old.settings.items():
                if entry.settings.get(name) != value:
                    raise ValueError(f"its {old.model} has {name} = {value}, not {entry.settings.get(name)}")
            sizes = sorted(old.replicates | entry.replicates)
            most = {n: max(old.replicates.get(n, 0), entry.replicates.get(n, 0)) for n in sizes}
            errors = old.standard_errors | {
                n: min(error, old.standard_errors.get(n, error)) for n, error in entry.standard_errors.items()
            }
            models[key] = entry.model_copy(update={"replicates": most, "standard_errors": errors})
        require_distinct(n for entry in models.values() for n in entry.replicates)
        return Manifest(
            seed=self.seed,
            paired=self.paired,
            title=new.title or self.title,
            aims=new.aims or self.aims,
            models=models,
            versions=[found for found in self.versions if found not in new.versions] + new.versions,
        )


def label(key: str) -> str:
    """A model's key for people: `steps (hidden = 3)`."""
    name, brace, rest = key.partition("{")
    changed = ", ".join(f"{setting} = {value}" for setting, value in json.loads(brace + rest).items())
    return f"{name} ({changed})" if changed else name


def current_versions() -> dict[str, str]:
    return {"python": platform.python_version(), **{name: version(name) for name in _PACKAGES}, **VERSIONS}
