"""Any bytes give a table or a study, or a one-line ValueError. FUZZ_CASES sets the length of the run."""

import gzip
import io
import os
import random
import re
import time
import zipfile

import pandas as pd
import psutil
import pytest

from simulations import models
from simulations.reader import read_file
from simulations.reader.replicates import read_replicates
from simulations.sweeps.study import PRESETS, Study

CASES = int(os.environ.get("FUZZ_CASES", 120))
CPU_SECONDS, MEMORY = 20, 500e6  # for one case: far above the usual, to catch only what runs away
TABLE = pd.DataFrame({"model": list("aabbcc"), "n": [10, 1000] * 3, "value": [1.5, 2.25, 1.306, 4, 0, -7]})
CELLS = (
    *(bytes([byte]) for byte in b',;\t| "\n\r\0\xff#.-0'),
    *(
        word.encode()
        for word in ("NA", "Total", "Max", "1.000", "1,5", "1e999", "−", "\ufeff", "2024", "<2", "n")
    ),
    b"Source: x",
    b"9" * 400,
)
VALUES = (
    *(
        "0",
        "-1",
        "3",
        "0.5",
        "1e308",
        "nan",
        "inf",
        "true",
        "false",
        '""',
        '"x"',
        "[]",
        "{}",
        "[[1]]",
        "[{}]",
    ),
    *(
        "1979-05-27",
        "9" * 30,
        "9" * 400,
        '"1e999999999"',
        '"1..1e100"',
        '"..:"',
        '"9..1:3"',
        "[1, 1]",
        "{a = 1}",
    ),
    "[" * 2000 + "]" * 2000,
)
KEYS = ("model", "n", "replicates", "standard_error", "seed", "paired", "title", "settings", "parts", "quick")


def mutated(content, rng):
    pieces = re.split(rb"([,;\t \n<>])", content)
    for _ in range(rng.choice([0, 1, 1, 2, 4, 30])):
        place = rng.randrange(len(pieces) + 1)
        new = rng.choice([rng.choice(CELLS), rng.choice(CELLS), b"", rng.randbytes(2)])
        pieces[place : place + rng.choice([0, 1, 1, 9])] = [new * rng.choice([1, 1, 1, 2, 300])]
    content = b"".join(pieces)
    return content[: rng.randrange(len(content) + 1)] if rng.random() < 0.2 else content


def data_file(rng):
    table = TABLE[rng.choice([["model", "n", "value"], ["n", "value"], ["value"]])]
    text = table.to_csv(sep=rng.choice(",;\t "), decimal=rng.choice(".,"), index=rng.random() < 0.3).encode()
    kind = rng.randrange(12)
    if kind == 0:
        table.to_excel(clean := io.BytesIO(), index=False)
        with zipfile.ZipFile(clean) as source, zipfile.ZipFile(spoilt := io.BytesIO(), "w") as archive:
            for name in source.namelist():
                archive.writestr(
                    name, mutated(source.read(name), rng) if "sheet1" in name else source.read(name)
                )
        return spoilt.getvalue()
    if kind == 1:
        content = bytearray(table.to_parquet())
        content[rng.randrange(len(content))] = rng.randrange(256)
        return bytes(content)
    if kind == 2:
        return mutated(gzip.compress(text, mtime=0), rng)
    return b"".join(rng.choices(CELLS, k=rng.randrange(20))) if kind == 3 else mutated(text, rng)


def study_file(rng):
    name, model = rng.choice(sorted(models.available().items()))
    fields = {"model": f'"{name}"', "n": '"100..1000"', "replicates": "2"}
    keys = [*KEYS, *[f"settings.{setting}" for setting in model.model_fields] * 3]
    for key in rng.choices(keys, k=rng.randrange(3)):
        fields[rng.choice(["", "", "", "quick.", "parts."]) + key] = rng.choice(VALUES)
    text = rng.choice(["", "", "[[parts]]\n"]) + "".join(
        f"{key} = {value}\n" for key, value in fields.items()
    )
    return mutated(text.encode(), rng) if rng.random() < 0.2 else text.encode()


def read_table(path, rng):
    table = read_replicates(path)[0] if rng.random() < 0.4 else read_file(path).complete_numbers()[0]
    assert len(table)


def read_study(path, rng):
    assert Study.read(path, rng.choice(PRESETS)).rows


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("write", "read"), [(data_file, read_table), (study_file, read_study)])
def test_any_bytes_are_read_or_refused(tmp_path, write, read):
    path, process, refused = tmp_path / "given", psutil.Process(), 0
    for seed in range(CASES):
        rng = random.Random(seed)
        path.write_bytes(write(rng))
        started, memory = time.process_time(), process.memory_info().rss
        try:
            read(path, rng)
        except ValueError as error:
            # Ours name the file, where one that a library let slip would not.
            assert str(error).count(str(path)) and "\n" not in str(error), seed
            refused += 1
        assert time.process_time() - started < CPU_SECONDS, seed
        assert process.memory_info().rss - memory < MEMORY, seed
    assert 0.1 * CASES < refused < 0.9 * CASES
