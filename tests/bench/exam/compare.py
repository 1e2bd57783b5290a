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
from sklearn import metrics
from sklearn.datasets import make_classification

import originals

Frame = Any

EXTRA = "forest:split=random"
RIVALS = {"forest": "RandomForest", "boost": "XGBoost", "mlp": "MLPClassifier", "som": "MiniSom"}
PAIRS = {**RIVALS, EXTRA: "ExtraTrees"}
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

    def options(self) -> list[str]:
        target = ["-C", str(self.target)] if self.target else []
        excluded = ["-X", ",".join(map(str, self.excluded))] if self.excluded else []
        return [*target, *excluded, str(self.path)]

    def load(self) -> tuple[Any, Any]:
        frame = pd.read_csv(self.path, header=0 if self.headed else None, na_values="?")
        target = frame.columns[self.target - 1]
        inputs = frame.drop(columns=[target, *(frame.columns[c - 1] for c in self.excluded)])
        return pd.get_dummies(inputs).to_numpy(float), frame[target].astype(str).to_numpy(str)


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


def check_scores(report: Frame, log: Frame) -> int:
    """Recompute the report from the log with sklearn.metrics, and count the figures."""
    checked = 0
    for (model, part), lines in log.groupby(["model", "part"]):
        splits = [(rows.truth, rows.predicted) for _, rows in lines.groupby("split")]
        figures = {part: [metrics.accuracy_score(*split) for split in splits]}
        if part == "test":
            figures["precision"], figures["recall"] = zip(*(
                metrics.precision_recall_fscore_support(*split, average="macro",
                                                        zero_division=0)[:2] for split in splits))
        for column, values in figures.items():
            if not abs(100 * fmean(values) - report.loc[model, column]) <= 0.005 + 1e-9:
                sys.exit(f"{model}: {column} is {100 * fmean(values)} by sklearn.metrics, "
                         f"but {report.loc[model, column]} in the report")
            checked += 1
    return checked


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
    text = examseq(args, table, "-a", args.models, "-y", str(outside), "-l", str(log))
    report = pd.read_csv(text, sep=r"\s+", comment="#", index_col="model")
    for peer, lines in answers.groupby("model"):
        report.loc[peer, "seconds"] = lines.groupby("split").seconds.first().mean()
    report.attrs["checked"] = check_scores(report, pd.read_csv(log))
    return report


def show_pair(ours: str, theirs: str, reports: dict[str, Frame]) -> None:
    print(f"\n{ours} beside {theirs}\n{'table':16} {'test':>7} {'theirs':>7} {'gap':>6} "
          f"{'seconds':>9} {'theirs':>9} {'speed-up':>8}")
    gaps, ratios = [], []
    for name, report in reports.items():
        a, b = report.loc[ours], report.loc[theirs]
        gaps.append(a.test - b.test)
        ratios.append(b.seconds / a.seconds)
        print(f"{name:16} {a.test:7.2f} {b.test:7.2f} {gaps[-1]:+6.2f} "
              f"{a.seconds:9.5f} {b.seconds:9.5f} {ratios[-1]:8.1f}")
    print(f"{'mean':32} {fmean(gaps):+6.2f} {'geometric':>19} {geometric_mean(ratios):8.1f}"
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


def original_of(model: str) -> str:
    return PAIRS.get(model) or PAIRS[model.split(":")[0]]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examseq", required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--data", type=Path)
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
    pairs = {model: original_of(model) for model in models if model not in unpaired}
    yardsticks = list(dict.fromkeys(p for m in unpaired for p in YARDSTICKS[m.split(":")[0]]))
    peers = list(dict.fromkeys([*pairs.values(), *yardsticks]))
    print(", ".join(f"{name} {version(name)}" for name in ("scikit-learn", "xgboost", "minisom")),
          f"on one core; {args.splits} splits" + "; stored answers and times" * args.reuse)
    tables = find_tables(args)
    reports = {name: examine(args, name, table, peers) for name, table in tables.items()}
    for ours, theirs in pairs.items():
        show_pair(ours, theirs, reports)
    if unpaired:
        panel = [name for name, table in tables.items() if table.path.parent.name == "panel"]
        show_errors(unpaired, yardsticks, reports, panel)
    print(f"\nall {sum(report.attrs['checked'] for report in reports.values())} scores agree with "
          "sklearn.metrics on the log, to the last digit")


if __name__ == "__main__":
    main()
