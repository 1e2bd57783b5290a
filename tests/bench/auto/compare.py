"""Score and time broodfit's default beside CatBoost's: see ../auto.mk and brood-speed(7)."""

import argparse
import csv
import math
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, geometric_mean

# CatBoost's rounds take equal time, so a fit that is listed as longer than this is timed on a part.
LONGEST_SECONDS = 12
ROUNDS, PART_OF_ROUNDS = 1000, 100


@dataclass
class Result:
    numeric: bool
    set_aside: bool
    ratio: float
    seconds: float
    speedup: float


def losses(answers: str, truths: list[str], numeric: bool) -> list[float]:
    """Each row's squared error, or its log loss."""
    header, *rows = csv.reader(answers.splitlines())
    if numeric:
        return [(float(row[0]) - float(truth)) ** 2 for row, truth in zip(rows, truths)]
    places = {label: place for place, label in enumerate(header)}
    return [-math.log(max(float(row[places[truth]]) if truth in places else 0, 1e-6))
            for row, truth in zip(rows, truths)]


def write_rows(path: Path, rows: list[list[str]]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)


def cross_validate(args: argparse.Namespace, table: Path, numeric: bool) -> tuple[float, float]:
    """The loss, and the seconds of broodfit as a whole process. train.csv keeps the last fold's."""
    header, *rows = csv.reader(table.read_text().splitlines())
    train, test, model = (args.work / name for name in ("train.csv", "test.csv", "model"))
    each, seconds = [], []
    for fold in range(4 if len(rows) < 1500 else 2 if len(rows) < 4000 else 1):
        write_rows(train, [header] + [row for i, row in enumerate(rows) if i % 4 != fold])
        write_rows(test, [header] + rows[fold::4])
        start = time.perf_counter()
        subprocess.run([args.bin / "broodfit", "-o", model, train], check=True, capture_output=True)
        seconds.append(time.perf_counter() - start)
        answers = subprocess.run([args.bin / "broodrun", "-p", model, test], check=True,
                                 capture_output=True, text=True).stdout
        each += losses(answers, [row[-1] for row in rows[fold::4]], numeric)
    return math.sqrt(fmean(each)) if numeric else fmean(each), fmean(seconds)


def catboost_seconds(train: Path, numeric: bool, rounds: int) -> float:
    """Of a fit alone, with text columns as categories."""
    import catboost
    import pandas as pd

    frame = pd.read_csv(train, na_values=["?", ""], keep_default_na=False)
    inputs, target = frame.iloc[:, :-1].copy(), frame.iloc[:, -1]
    words = [name for name in inputs if not pd.api.types.is_numeric_dtype(inputs[name])]
    inputs[words] = inputs[words].fillna("?").astype(str)
    kind = catboost.CatBoostRegressor if numeric else catboost.CatBoostClassifier
    shortened = {"iterations": rounds} if rounds < ROUNDS else {}
    model = kind(thread_count=1, verbose=False, allow_writing_files=False, **shortened)
    start = time.perf_counter()
    model.fit(inputs, target, cat_features=words)
    return (time.perf_counter() - start) * ROUNDS / rounds


def compare(args: argparse.Namespace, known: dict[str, str], set_aside: bool) -> Result:
    numeric = known["kind"] == "regression"
    table = args.work / "tuning" / known["kind"] / f"{known['name']}.csv"
    loss, seconds = cross_validate(args, table, numeric)
    ease = 0 if numeric else 0.01
    rounds = ROUNDS if float(known["seconds"]) <= LONGEST_SECONDS else PART_OF_ROUNDS
    train = args.work / "train.csv"
    theirs = math.nan if args.untimed else catboost_seconds(train, numeric, rounds)
    result = Result(numeric, set_aside, (loss + ease) / (float(known["loss"]) + ease), seconds,
                    theirs / seconds)
    print(f"{known['name']:16} {'aside' if set_aside else 'tuned'} {result.ratio:6.3f} "
          f"{seconds:8.3f} {result.speedup:8.1f}", flush=True)
    return result


def summarise(title: str, results: list[Result]) -> None:
    if not results:
        return
    ratios = [result.ratio for result in results]
    mean = geometric_mean(min(max(ratio, 0.5), 2) for ratio in ratios)
    print(f"# {title}: ratio {mean:.3f}, won {sum(r < 1 for r in ratios)} of {len(ratios)}, "
          f"worst {max(ratios):.2f}, {geometric_mean(r.seconds for r in results):.3f} s, "
          f"{geometric_mean(r.speedup for r in results):.1f} times as fast")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "--bin", "--work", "--data":
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument("--tables")
    parser.add_argument("--untimed", action="store_true")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    subprocess.run(["tar", "-xf", args.data / "tuning.tar.xz", "-C", args.work], check=True)
    listed = csv.DictReader((args.data / "tuning-catboost.tsv").read_text().splitlines(),
                            delimiter="\t")
    print("table            part   ratio  seconds speed-up")
    # Every third table had no part in choosing any constant.
    results = [compare(args, known, place % 3 == 2) for place, known in enumerate(listed)
               if not args.tables or known["name"] in args.tables.split(",")]
    for numeric, target in (False, "classes"), (True, "regression"):
        alike = [result for result in results if result.numeric == numeric]
        summarise(f"{target}, tuned on", [r for r in alike if not r.set_aside])
        summarise(f"{target}, set aside", [r for r in alike if r.set_aside])
        summarise(target, alike)
    summarise("all", results)


if __name__ == "__main__":
    main()
