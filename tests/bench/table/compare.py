"""Time the loading of made-up tables beside pandas.read_csv: compare.py LOADER BIN

Our time covers reading the file, parsing it, and settling and checking the columns' roles. The
time of broodrun is that of the whole process, with a 16-unit network. Each is the best of three.
"""

import subprocess
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path
from typing import Callable, NamedTuple

import numpy as np
import pandas as pd


class Case(NamedTuple):
    name: str
    rows: int
    columns: int
    pattern: str = "%.6f"
    separator: str = ","
    decimal: str = "."
    extra: Callable[[int], str] | None = None  # one more column, from a random whole number


def moment(seconds: int) -> datetime:
    return datetime(2015, 1, 1) + timedelta(seconds=seconds % 300_000_000)


CASES = [
    Case("decimals", 100_000, 20),
    Case("decimals", 1_000_000, 20),
    Case("decimals", 1_000, 100),
    Case("decimals", 1_000, 2_000),
    Case("decimals", 1_000, 20_000),
    Case("two-places", 1_000_000, 10, "%.2f"),
    Case("17-digits", 200_000, 20, "%.17g"),
    Case("exponents", 200_000, 20, "%.18e"),
    Case("integers", 300_000, 64, "%d"),
    Case("european", 300_000, 20, "%.6f", ";", ","),
    Case("categories", 1_000_000, 10, extra=lambda n: f"town{n % 5_000}"),
    Case("200k-levels", 1_000_000, 10, extra=lambda n: f"item{n % 200_000}"),
    Case("units", 1_000_000, 10, extra=lambda n: f"{n % 100_000 / 100:.2f} kg"),
    Case("dates", 1_000_000, 10, extra=lambda n: f"{moment(n):%d %b %Y}"),
    Case("iso-times", 1_000_000, 10, extra=lambda n: f"{moment(n):%Y-%m-%d %H:%M:%S}"),
    Case("us-times", 1_000_000, 10, extra=lambda n: f"{moment(n):%m/%d/%Y %H:%M}"),
]
DIFFERENT_ROWS = 20_000  # far more than a branch predictor can learn


def write_table(path: Path, case: Case) -> None:
    rng = np.random.default_rng(1)
    count = min(case.rows, DIFFERENT_ROWS, 2_000_000 // case.columns)
    pattern = case.separator.join([case.pattern] * case.columns)
    values = rng.normal(size=(count, case.columns)) * 10
    if case.pattern == "%d":
        values = np.abs(values)
    numbers = [(pattern % tuple(row)).replace(".", case.decimal) for row in values]
    labels = ["yes" if row[0] > 5 else "no" for row in values]
    names = [f"x{c}" for c in range(case.columns + bool(case.extra))]
    with path.open("w") as table:
        table.write(case.separator.join([*names, "class"]) + "\n")
        for row, drawn in enumerate(rng.integers(1 << 40, size=case.rows).tolist()):
            extra = [case.extra(drawn)] if case.extra else []
            table.write(case.separator.join([numbers[row % count], *extra, labels[row % count]]))
            table.write("\n")


def best_seconds(job: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def time_loader(loader: str, path: Path) -> tuple[float, float]:
    runs = [subprocess.check_output([loader, path]).split() for _ in range(3)]
    return min((float(seconds), float(memory)) for seconds, memory in runs)


def time_broodrun(programs: Path, path: Path) -> float:
    model = path.with_suffix(".model")
    quiet = subprocess.DEVNULL
    fit = [f"{programs}/tabback", "-g1", "-M16", "-o", str(model), str(path)]
    subprocess.run(fit, stdout=quiet, check=True)
    run = [f"{programs}/broodrun", str(model), str(path)]
    return best_seconds(lambda: subprocess.run(run, stdout=quiet, stderr=quiet, check=True))


def compare(case: Case, path: Path, loader: str, programs: Path) -> None:
    write_table(path, case)
    megabytes = path.stat().st_size / 1e6
    ours, memory = time_loader(loader, path)
    peer = best_seconds(lambda: pd.read_csv(path, sep=case.separator, decimal=case.decimal))
    print(
        f"{case.name:11} {case.rows:8} {case.columns:7} {megabytes:6.1f} {ours:8.4f} {memory:9.0f}"
        f" {megabytes / ours:10.0f} {megabytes / peer:11.0f} {peer / ours:6.2f}"
        f" {megabytes / time_broodrun(programs, path):13.0f}",
        flush=True,
    )


def main() -> None:
    print(f"# pandas {pd.__version__}, C parser, at its fastest (not correctly rounded) precision")
    print("table           rows columns     MB  seconds memory_MB brood_MB/s pandas_MB/s  ratio"
          " broodrun_MB/s")
    with tempfile.TemporaryDirectory() as folder:
        for case in CASES:
            compare(case, Path(folder) / "table.csv", sys.argv[1], Path(sys.argv[2]))


if __name__ == "__main__":
    main()
