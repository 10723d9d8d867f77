"""A study: which models to run, with which settings, at which n and how many times."""

import itertools
import math
import numbers
import os
import reprlib
import tomllib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from decimal import Context, Decimal, localcontext
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from asymptotics.numerics.sizes import LARGEST_N, require_distinct, size_label
from simulations import models
from simulations.messages import require_known
from simulations.model import SweepModel
from simulations.modelling.own.model import is_own
from simulations.runner.memory import in_units
from simulations.storage.manifest import label

PRESETS = ("quick", "full")
MAX_ROWS = 50_000_000
MAX_CELLS = 10_000
DEFAULT_CAP = 100_000
_MOST_CHARACTERS = 1_000_000
_ROUNDED_ABOVE, _ROUNDED_TO = 10**15, 6  # significant digits of the inner sizes of a range
_PART_KEYS = ("model", "settings", "n", "replicates", "standard_error")
_STUDY_KEYS = (*_PART_KEYS, "parts", "seed", "paired", "title", "aims")


class Cell(NamedTuple):
    """One model with one choice of settings at one n. It asks for replicates 0 to `replicates` - 1.

    With a `standard_error`, it asks only for as many of those as give their mean that error.
    """

    model: SweepModel
    n: int
    replicates: int
    standard_error: float | None = None

    def require_room(self, room: float, where: str = "this machine") -> None:
        if (needed := self.model.memory(self.n)) > room:
            raise MemoryError(
                f"{label(self.model.key)} at n = {size_label(self.n)} needs {in_units(needed)} for one "
                f"replicate, but {where} has {in_units(room)} to spare. Lower n."
            )


class Study:
    """A validated design. `model`, `settings`, `n` and `replicates` are defaults for each of `parts`.

    A setting given as a list is swept over. `n` is a number, a list, or a text such as "100,1e3",
    "1e2..1e6" (one a decade) or "1e2..1e6:9" (nine in all). `replicates` is one number, one for each n,
    or a range such as "2000..100" that runs from the first n to the last.

    `standard_error` asks for as many replicates as give each mean that Monte Carlo standard error.
    `replicates` is then the cap, and 100,000 unless given.

    With `paired`, all models get the same random stream at each n and replicate, and so the same sample.
    """

    def __init__(
        self,
        model: str | Callable[..., Any] | None = None,
        *,
        n: Any = None,
        replicates: Any = None,
        standard_error: float | None = None,
        settings: Mapping[str, Any] | None = None,
        parts: Iterable[Mapping[str, Any]] | None = None,
        seed: int | str = 0,
        paired: bool = False,
        title: str = "",
        aims: str = "",
    ) -> None:
        if not isinstance(title, str) or not isinstance(aims, str):
            raise ValueError("title and aims must be text")
        if not isinstance(paired, bool):
            raise ValueError(f"paired must be true or false, not {reprlib.repr(paired)}")
        self.title, self.aims, self.paired = title, aims, paired
        self.seed = _whole("seed", seed, 0, 2**256)
        shared = {"model": model, "n": n, "replicates": replicates, "standard_error": standard_error}
        cells: dict[tuple[str, int], Cell] = {}
        named: dict[str, Callable[..., Any]] = {}
        for part in [{}] if parts is None else _listed(parts):
            require_known("key of a part", _table("each part", part), _PART_KEYS)
            merged = _table("settings", settings) | _table("settings", part.get("settings"))
            for cell in _cells(**{**shared, **part, "settings": merged}):
                for name, function in cell.model.own_functions.items():
                    if named.setdefault(name, function) != function:  # rows and streams go by the name
                        raise ValueError(f"Two different functions are called {name}: rename one")
                place = (cell.model.key, cell.n)
                if cells.get(place, cell).standard_error != cell.standard_error:
                    raise ValueError(
                        f"Two parts give {cell.model.name} at n = {size_label(cell.n)} "
                        "different standard_error"
                    )
                if place not in cells or cells[place].replicates < cell.replicates:
                    cells[place] = cell
        self.cells = tuple(cells.values())
        require_distinct(cell.n for cell in self.cells)
        if not 0 < self.rows <= MAX_ROWS:
            raise ValueError(
                f"A study holds from 1 to {MAX_ROWS:,} replicates, caps included, not {self.rows:,}"
            )

    @classmethod
    def read(cls, path: str | os.PathLike[str], preset: str = "full", **changes: Any) -> "Study":
        """The study in a TOML file, whose keys are this class's arguments. `changes` replace its own."""
        require_known("preset", [preset], PRESETS)
        try:
            fields = _at_preset(_fields(path), preset)
            if fields is None:
                raise ValueError("it has no quick form")
            fields = _located(fields, Path(path).parent) | changes
            require_known("key of a study", fields, _STUDY_KEYS)
            return cls(**fields)
        except UnicodeDecodeError:
            raise ValueError(f"{os.fspath(path)} is not UTF-8 text. Save it as UTF-8.") from None
        except RecursionError:
            raise ValueError(f"{os.fspath(path)}: its lists or tables are nested too deeply") from None
        except ValueError as error:
            raise ValueError(f"{os.fspath(path)}: {error}") from None

    @property
    def rows(self) -> int:
        return sum(cell.replicates for cell in self.cells)

    @property
    def models(self) -> dict[str, SweepModel]:
        """Each model with each choice of its settings, by key."""
        return {cell.model.key: cell.model for cell in self.cells}

    def __repr__(self) -> str:
        return f"<Study of {len(self.cells)} cells and {self.rows} replicates, seed {self.seed}>"


def _fields(path: str | os.PathLike[str]) -> dict[str, Any]:
    with Path(path).open(encoding="utf-8-sig") as file:
        text = file.read(_MOST_CHARACTERS + 1)
    if len(text) > _MOST_CHARACTERS:
        raise ValueError(f"a study file can have at most {_MOST_CHARACTERS:,} characters")
    return tomllib.loads(text)


def in_preset(path: Path, preset: str) -> bool:
    return _at_preset(_fields(path), preset) is not None


def _at_preset(fields: Any, preset: str, of_study: Mapping[str, Any] = {}) -> Any:
    """A study or a part. Its `quick` holds the keys that this preset replaces, or false to leave it out."""
    if not isinstance(fields, dict):
        return fields
    found = dict(fields)
    quick = found.pop("quick", {})
    if preset == "quick" and quick is False:
        return None
    changes = {**of_study, **_table("quick", quick)} if preset == "quick" else {}
    if isinstance(parts := found.get("parts"), list):
        parts = (_at_preset(part, preset, changes) for part in parts)
        return found | {"parts": [part for part in parts if part is not None]}
    return found | changes


def _located(fields: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """A study file's keys, with the paths of its own models taken from the file's folder."""
    found = dict(fields)
    if isinstance(model := found.get("model"), str) and is_own(model) and not model.startswith("~"):
        found["model"] = str(folder / model)
    settings = found.get("settings")
    if isinstance(settings, dict) and "inputs" in settings and models.reads_input_law(found.get("model")):
        found["settings"] = settings | {"inputs": _located_law(settings["inputs"], folder)}
    if isinstance(parts := found.get("parts"), list | dict):
        listed = parts if isinstance(parts, list) else [parts]
        found["parts"] = [_located(part, folder) if isinstance(part, dict) else part for part in listed]
    return found


def _located_law(law: Any, folder: Path) -> Any:
    if isinstance(law, list):
        return [_located_law(one, folder) for one in law]
    return str(folder / law) if isinstance(law, str) and ".py:" in law and not law.startswith("~") else law


def _cells(model: Any, settings: dict[str, Any], n: Any, replicates: Any, standard_error: Any) -> list[Cell]:
    if standard_error is not None:
        standard_error = _standard_error(standard_error)
        replicates = DEFAULT_CAP if replicates is None else replicates
    for name, given in (("model", model), ("n", n), ("replicates or standard_error", replicates)):
        if given is None:
            raise ValueError(f"The study does not give {name}")
    sizes = _sizes(n)
    counts = _counts(replicates, len(sizes))
    axes = {name: _listed(values) for name, values in settings.items()}
    for name, values in {"n": sizes, **axes}.items():
        if not values:
            raise ValueError(f"{name} is an empty list")
    if len(sizes) * math.prod(map(len, axes.values())) > MAX_CELLS:
        raise ValueError(f"A part can have at most {MAX_CELLS:,} combinations of settings and n")
    grid = [
        models.build(model, dict(zip(axes, row, strict=True))) for row in itertools.product(*axes.values())
    ]
    for built, size in itertools.product(grid, sizes):
        built.check(size)
        SweepModel.check(built, size)  # the stated limit holds whatever a model's own check does
    return [
        Cell(built, size, count, standard_error)
        for built in grid
        for size, count in zip(sizes, counts, strict=True)
    ]


def _standard_error(given: Any) -> float:
    if isinstance(given, bool) or not isinstance(given, int | float) or not 1e-100 < given < 1e100:
        raise ValueError(f"standard_error must be a positive number, not {reprlib.repr(given)}")
    return float(given)


def _sizes(n: Any) -> list[int]:
    sizes: list[int] = []
    for item in _items(n):
        if isinstance(item, str) and ".." in item:
            span, _, points = item.partition(":")
            first, last = (_whole("n", end, 1, LARGEST_N) for end in span.split("..", 1))
            one_a_decade = max(2, round(abs(math.log10(last / first))) + 1)
            count = _whole("the number of points in a range of n", points or one_a_decade, 2, MAX_CELLS)
            sizes += dict.fromkeys(_log_spaced(first, last, count))
        else:
            sizes.append(_whole("n", item, 1, LARGEST_N))
        if len(sizes) > MAX_CELLS:
            break  # the caller refuses so many, and further ranges would only take time
    return sizes


def _counts(replicates: Any, sizes: int) -> list[int]:
    if isinstance(replicates, str) and ".." in replicates:
        first, last = (_whole("replicates", end, 1, MAX_ROWS) for end in replicates.split("..", 1))
        return _log_spaced(first, last, sizes)
    counts = [_whole("replicates", item, 1, MAX_ROWS) for item in _items(replicates)]
    if len(counts) not in (1, sizes):
        raise ValueError(f"replicates must be one number or one for each n ({sizes}), not {len(counts)}")
    return counts * sizes if len(counts) == 1 else counts


def _log_spaced(first: int, last: int, count: int) -> list[int]:
    """In decimal arithmetic, so that every machine rounds to the same whole numbers."""
    with localcontext(Context(prec=28)):
        ratio = Decimal(last) / first
        spaced = [round(first * ratio ** (Decimal(step) / (count - 1))) for step in range(1, count - 1)]
    short, (low, high) = Context(prec=_ROUNDED_TO), sorted((first, last))
    inner = (min(max(int(short.create_decimal(n)), low), high) if n > _ROUNDED_ABOVE else n for n in spaced)
    return [first, *inner, last][:count]


def _whole(name: str, value: Any, least: int, most: int) -> int:
    """Accepts 1000, 1e3 and "1e3", and keeps every digit of a long seed."""
    if isinstance(value, str | numbers.Real):
        with suppress(ArithmeticError):
            number = Decimal(str(value))
            if least <= number <= most and number == int(number):
                return int(number)
    limit = f"{most:.3g}".replace("e+", "e")
    raise ValueError(f"{name} must be a whole number from {least} to {limit}, not {reprlib.repr(value)}")


def _items(given: Any) -> list[Any]:
    return given.split(",") if isinstance(given, str) else _listed(given)


def _listed(given: Any) -> list[Any]:
    """A list of plain values, from one value or from a sequence."""
    values = list(given) if isinstance(given, list | tuple | range | np.ndarray) else [given]
    return [value.item() if isinstance(value, np.generic) else value for value in values]


def _table(name: str, given: Any) -> dict[str, Any]:
    if given is not None and not isinstance(given, Mapping):
        raise ValueError(f"{name} must be a table of names and values, not {reprlib.repr(given)}")
    return dict(given or {})
