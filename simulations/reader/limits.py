"""How large a data file may be, whatever its format."""

MOST_BYTES, MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 100_000_000, 2_000_000, 1_000, 20_000_000


def check_size(name: str, rows: int = 0, columns: int = 0, cells: int = 0, size: int = 0) -> None:
    for what, count, most in (
        ("bytes, uncompressed", size, MOST_BYTES),
        ("rows", rows, MOST_ROWS),
        ("columns", columns, MOST_COLUMNS),
        ("cells", max(cells, rows * columns), MOST_CELLS),
    ):
        if count > most:
            raise ValueError(f"{name} has more than the limit of {most:,} {what}")
