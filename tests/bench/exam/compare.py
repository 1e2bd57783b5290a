"""Score and time the exam's models and their originals on the same splits: see ../exam.mk."""

import argparse
import io
import subprocess
import sys
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from statistics import fmean, geometric_mean
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

import agreement
import originals

Frame = Any

EXTRA = "forest:split=random"
RIVALS = {"forest": "RandomForest", "boost": "XGBoost", "mlp": "MLPClassifier", "som": "MiniSom"}
PAIRS = {**RIVALS, EXTRA: "ExtraTrees"}
REGRESSORS = {"forest": "RandomForestRegressor", "boost": "XGBRegressor", "linear": "RidgeCV"}
# The originals that each of our other models is held against.
YARDSTICKS = {"replicant": ["RandomForest"], "auto": [*RIVALS.values(), "ExtraTrees", "SVC"]}
# In percent. Without a floor, one table with no errors would decide a geometric mean.
LEAST_ERROR = 0.1


@dataclass
class Table:
    """Columns count from 1, and the target 0 is the last."""

    path: Path
    headed: bool = False
    target: int = 0
    excluded: list[int] = field(default_factory=list)
    numeric: bool = False

    def options(self) -> list[str]:
        target = ["-C", str(self.target)] if self.target else []
        excluded = ["-X", ",".join(map(str, self.excluded))] if self.excluded else []
        columns = len(pd.read_csv(self.path, nrows=0).columns)
        kind = ["-R"] if self.numeric else ["-F", str(self.target or columns), "-m", "accuracy"]
        return [*target, *excluded, *kind, str(self.path)]

    def load(self) -> tuple[Any, Any]:
        frame = pd.read_csv(self.path, header=0 if self.headed else None, na_values="?")
        target = frame.columns[self.target - 1]
        inputs = frame.drop(columns=[target, *(frame.columns[c - 1] for c in self.excluded)])
        y = frame[target].to_numpy(float) if self.numeric else frame[target].to_numpy(str)
        return pd.get_dummies(inputs).to_numpy(float), y


def make_large(path: Path) -> Table:
    x, y = make_classification(100_000, 20, n_informative=12, n_classes=3, flip_y=0.05,
                               random_state=1)
    pd.DataFrame(x).assign(label=y).to_csv(path, header=False, index=False, float_format="%.5f")
    return Table(path)


def find_tables(args: argparse.Namespace) -> dict[str, Table]:
    tables = {}
    if args.data:
        tables = {path.stem: Table(path) for path in sorted(args.data.glob("panel/*.csv"))}
        # The hospital's number is no measurement, and the later columns describe the lesion.
        tables["horse-colic"] = Table(args.data / "panel/horse-colic.csv", False, 24,
                                      [3, 25, 26, 27, 28])
        tables["mice"] = Table(args.data / "paper/mice.csv", True, 0, [1, 79, 80, 81])
    tables["digits"] = Table(Path("problems/data/digits.csv"), True)
    if args.regression:
        tables = {path.stem: Table(path, True, numeric=True)
                  for path in sorted(args.regression.glob("*.csv"))}
    names = args.tables.split(",") if args.tables else list(tables)
    if "large" in names:
        tables["large"] = make_large(args.work / "large.csv")
    if unknown := set(names) - set(tables):
        sys.exit(f"no table {', '.join(unknown)}; there are {', '.join(tables)} (is DATA set?)")
    return {name: tables[name] for name in names}


def examseq(args: argparse.Namespace, table: Table, *options: str) -> io.StringIO:
    command = [args.examseq, "-r", str(args.splits), *options, *table.options()]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        sys.exit(done.returncode)
    return io.StringIO(done.stdout)


def original_answers(name: str, table: Table, splits: Frame) -> Frame:
    """Lines for -y, with the seconds of each one's fit."""
    x, labels = table.load()
    pieces = []
    for split, rows in splits.groupby("split"):
        train, test = (rows.row[rows.part == part].to_numpy() - 1 for part in ("train", "test"))
        predicted, seconds = originals.answer(name, x[train], labels[train], x[test], split)
        pieces.append(pd.DataFrame({"split": split, "row": test + 1, "part": "test", "model": name,
                                    "truth": labels[test], "predicted": predicted,
                                    "seconds": seconds}))
    return pd.concat(pieces)


def examine(args: argparse.Namespace, name: str, table: Table, peers: list[str]) -> Frame:
    """The report on our models and the originals, with the originals' times filled in."""
    splits = pd.read_csv(examseq(args, table, "-d"))
    pieces = []
    for peer in peers:
        stored = args.work / f"{name}-{peer}-{args.splits}.csv"
        if not (args.reuse and stored.exists()):
            original_answers(peer, table, splits).to_csv(stored, index=False)
        pieces.append(pd.read_csv(stored, dtype={"truth": str, "predicted": str}))
    answers, outside, log = pd.concat(pieces), args.work / "outside.csv", args.work / "log.csv"
    answers.to_csv(outside, index=False)
    text = args.work / "report.txt"
    examseq(args, table, "-a", args.models, "-y", str(outside), "-l", str(log), "-j", str(text))
    report = agreement.read_report(text)
    for peer, lines in answers.groupby("model"):
        report.loc[peer, "seconds"] = lines.groupby("split").seconds.first().mean()
    report.attrs["checked"] = agreement.check(text, log)
    return report


def show_pair(ours: str, theirs: str, reports: dict[str, Frame], numeric: bool) -> None:
    """The gap is in points of accuracy, or in percent of their RMSE."""
    digits = ".4g" if numeric else ".2f"
    print(f"\n{ours} beside {theirs}\n{'table':16} {'test':>9} {'theirs':>9} {'gap':>6} "
          f"{'seconds':>9} {'theirs':>9} {'speed-up':>8}")
    gaps, ratios = [], []
    for name, report in reports.items():
        a, b = report.loc[ours], report.loc[theirs]
        gaps.append(100 * (a.test / b.test - 1) if numeric else a.test - b.test)
        ratios.append(b.seconds / a.seconds)
        print(f"{name:16} {a.test:9{digits}} {b.test:9{digits}} {gaps[-1]:+6.2f} "
              f"{a.seconds:9.5f} {b.seconds:9.5f} {ratios[-1]:8.1f}")
    print(f"{'mean':36} {fmean(gaps):+6.2f} {'geometric':>19} {geometric_mean(ratios):8.1f}"
          f"  (least {min(ratios):.1f})")


def show_errors(models: list[str], peers: list[str], reports: dict[str, Frame],
                panel: list[str]) -> None:
    scores = pd.DataFrame({name: report.test for name, report in reports.items()}).T
    print(f"\ntest scores\n{scores[models + peers].to_string(float_format='%.2f')}")
    if not panel:
        return
    errors = np.exp(np.log((100 - scores.loc[panel]).clip(lower=LEAST_ERROR)).mean())
    print(f"\nratios of errors over the panel (geometric mean; an error counts as at least "
          f"{LEAST_ERROR}%)")
    for model in models:
        against = YARDSTICKS[model.split(":")[0]]
        for peer in against:
            print(f"{model} / {peer}: {errors[model] / errors[peer]:.3f}")
        if set(RIVALS.values()) <= set(against):
            best = errors[list(RIVALS.values())].idxmin()
            print(f"{model} / the best of the four ({best}): {errors[model] / errors[best]:.3f}")


def original_of(model: str, pairs: dict[str, str]) -> str:
    return pairs.get(model) or pairs[model.split(":")[0]]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examseq", required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--regression", type=Path)
    parser.add_argument("--tables")
    parser.add_argument("--models", default=",".join([*PAIRS, *YARDSTICKS]))
    parser.add_argument("--splits", type=int, default=10)
    parser.add_argument("--reuse", action="store_true")
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    args.work.mkdir(parents=True, exist_ok=True)
    models = args.models.split(",")
    unpaired = [model for model in models if model.split(":")[0] in YARDSTICKS]
    pairs = {model: original_of(model, REGRESSORS if args.regression else PAIRS)
             for model in models if model not in unpaired}
    yardsticks = list(dict.fromkeys(p for m in unpaired for p in YARDSTICKS[m.split(":")[0]]))
    peers = list(dict.fromkeys([*pairs.values(), *yardsticks]))
    libraries = ["scikit-learn", "xgboost", *["minisom"] * ("MiniSom" in peers)]
    print(", ".join(f"{name} {version(name)}" for name in libraries),
          f"on one core; {args.splits} splits" + "; stored answers and times" * args.reuse)
    tables = find_tables(args)
    reports = {name: examine(args, name, table, peers) for name, table in tables.items()}
    for ours, theirs in pairs.items():
        show_pair(ours, theirs, reports, bool(args.regression))
    if unpaired:
        panel = [name for name, table in tables.items() if table.path.parent.name == "panel"]
        show_errors(unpaired, yardsticks, reports, panel)
    print(f"\nall {sum(report.attrs['checked'] for report in reports.values())} scores agree with "
          "sklearn.metrics on the log, to the last digit")


if __name__ == "__main__":
    main()
