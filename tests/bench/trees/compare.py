"""Fit 100 trees to a large table on one thread, with brood and its peers: see ../trees.mk."""

import argparse
import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from typing import Any

import numpy as np
from sklearn.datasets import make_classification
from sklearn.metrics import accuracy_score, log_loss

FEATURES = 28
TEST_ROWS = 100_000
OURS = ["boost", "boost:depth=7", "boost:sample=all", "auto"]
PEERS = ["LightGBM", "XGBoost", "CatBoost"]


@dataclass
class Result:
    fit: float
    answer: float
    by_column: float  # the same for a table that is stored a column at a time
    megabytes: float
    probabilities: Any


def make_peer(name: str) -> Any:
    """Each has up to 64 leaves, as boost has, and a rate high enough for 100 trees."""
    if name == "LightGBM":
        from lightgbm import LGBMClassifier
        return LGBMClassifier(learning_rate=0.3, num_leaves=64, n_jobs=1, verbose=-1)
    if name == "XGBoost":
        from xgboost import XGBClassifier
        return XGBClassifier(n_jobs=1)
    from catboost import CatBoostClassifier
    return CatBoostClassifier(iterations=100, learning_rate=0.5, thread_count=1, verbose=0,
                              allow_writing_files=False)


def run_peer(name: str, x: Any, y: Any, rows: int) -> Result:
    model, x = make_peer(name), x.astype(np.float32)
    start = process_time()
    model.fit(x[:rows], y[:rows])
    fit = process_time() - start
    answers = []
    for layout in x[:rows], np.asfortranarray(x[:rows]):
        start = process_time()
        model.predict_proba(layout, **({"thread_count": 1} if name == "CatBoost" else {}))
        answers.append(process_time() - start)
    return Result(fit, answers[0], answers[1], np.nan, model.predict_proba(x[rows:]))


def run_brood(timer: str, spec: str, x: Any, y: Any, rows: int) -> Result:
    output = subprocess.run([timer, spec, str(rows), str(TEST_ROWS), str(FEATURES)], check=True,
                            input=np.column_stack([x, y]).tobytes(), stdout=subprocess.PIPE).stdout
    floats = np.frombuffer(output, np.float32)
    return Result(floats[0], floats[1], np.nan, floats[2] / 1e6, floats[3:].reshape(-1, 2))


def run_auto(programs: Path, x: Any, y: Any, rows: int) -> Result:
    """It needs its encoding, so it is timed as a whole program, with reading and writing."""
    with TemporaryDirectory() as folder:
        train, test, model = (Path(folder) / name for name in ("train", "test", "model"))
        for path, part in (train, slice(rows)), (test, slice(rows, None)):
            np.savetxt(path, np.column_stack([x[part], y[part]]), "%.6g", ",")
        start = perf_counter()
        subprocess.run([programs / "broodfit", "-o", model, train], check=True, capture_output=True)
        fit = perf_counter() - start
        answers = subprocess.check_output([programs / "broodrun", "-p", model, test], text=True)
        chances = np.loadtxt(answers.splitlines(), delimiter=",", skiprows=1)[:, 1:]
        return Result(fit, np.nan, np.nan, model.stat().st_size / 1e6, chances)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--timer", required=True)
    parser.add_argument("--bin", type=Path, required=True)
    parser.add_argument("--rows", type=int, default=500_000)
    parser.add_argument("--models", default=",".join(OURS + PEERS))
    args = parser.parse_args()
    x, y = make_classification(args.rows + TEST_ROWS, FEATURES, n_informative=20, n_redundant=4,
                               n_clusters_per_class=8, flip_y=0.1, random_state=1)
    print("fit_s\tanswer_s\tby_column_s\tMB\taccuracy\tlogloss\tmodel")
    for name in args.models.split(","):
        result = (run_peer(name, x, y, args.rows) if name in PEERS
                  else run_auto(args.bin, x, y, args.rows) if name == "auto"
                  else run_brood(args.timer, name, x, y, args.rows))
        truths, chances = y[args.rows:], result.probabilities[:, 1]
        print(f"{result.fit:.2f}\t{result.answer:.3f}\t{result.by_column:.3f}\t"
              f"{result.megabytes:.2f}\t{100 * accuracy_score(truths, chances > 0.5):.2f}\t"
              f"{log_loss(truths, chances):.4f}\t{name}", flush=True)


if __name__ == "__main__":
    main()
