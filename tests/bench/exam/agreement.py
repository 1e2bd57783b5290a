"""Recompute an exam's report from its log with sklearn.metrics.

usage: agreement.py REPORT LOG
"""

import re
import sys
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import numpy as np
import pandas as pd
from sklearn import metrics

Frame = Any

PERCENTS = {"train", "test", "sd", "precision", "recall", "sensitivity", "specificity"}


def read_report(path: Path) -> Frame:
    return pd.read_csv(path, sep=r"\s+", comment="#", index_col="model")


def class_scores(rows: Frame, rarer: str | None) -> dict[str, float]:
    truth, predicted = rows.truth, rows.predicted
    precision, recall, _, _ = metrics.precision_recall_fscore_support(
        truth, predicted, average="macro", zero_division=0)
    scores = {"test": metrics.accuracy_score(truth, predicted), "precision": precision,
              "recall": recall}
    for label in truth.unique() if rarer else []:
        scores["sensitivity" if label == rarer else "specificity"] = metrics.recall_score(
            truth == label, predicted == label)
    scores = {name: 100 * score for name, score in scores.items()}
    if rows.filter(regex="^p_").notna().all(axis=None):
        given = sum((truth == label) * rows[f"p_{label}"] for label in truth.unique())
        scores["logloss"] = metrics.log_loss(np.ones(len(rows)), np.maximum(given, 1e-6),
                                             labels=[0, 1])
        if truth.nunique() > 1:
            scores["auc"] = fmean(metrics.roc_auc_score(truth == label, rows[f"p_{label}"])
                                  for label in truth.unique())
    return scores


def numeric_scores(rows: Frame) -> dict[str, float]:
    truth, predicted = rows.truth.astype(float), rows.predicted.astype(float)
    return {"test": metrics.root_mean_squared_error(truth, predicted),
            "mae": metrics.mean_absolute_error(truth, predicted),
            "r2": metrics.r2_score(truth, predicted)}


def model_figures(lines: Frame, numeric: bool, rarer: str | None) -> dict[str, float]:
    figures = {}
    for part, of_part in lines.groupby("part"):
        splits = pd.DataFrame(numeric_scores(rows) if numeric else class_scores(rows, rarer)
                              for _, rows in of_part.groupby("split"))
        if part == "train":
            figures["train"] = splits.test.mean()
            continue
        figures.update(splits.mean())
        if len(splits) > 1:
            figures["sd"] = stdev(splits.test)
    return figures


def check(report_path: Path, log_path: Path) -> int:
    """Exit at a figure that differs by more than its rounding, or else count the figures."""
    report = read_report(report_path)
    log = pd.read_csv(log_path, dtype={"truth": str, "predicted": str})
    numeric, rarer = "r2" in report, None
    if found := re.search(r"rarer class, (.*): sensitivity (\S+) .* specificity (\S+)",
                          report_path.read_text()):
        rarer = found[1]
        report.loc[report.verdict == "best", ["sensitivity", "specificity"]] = [
            float(found[2]), float(found[3])]
    checked = 0
    for model, lines in log.groupby("model"):
        for name, value in model_figures(lines, numeric, rarer).items():
            if name.endswith("ity") and report.verdict[model] != "best":
                continue
            rounding = (5e-6 * value if numeric and name != "r2"
                        else 0.005 if name in PERCENTS else 0.00005)
            if not abs(value - report.loc[model, name]) <= 1.01 * rounding + 1e-12:
                sys.exit(f"{model}: {name} is {value} by sklearn.metrics, "
                         f"but {report.loc[model, name]} in the report")
            checked += 1
    return checked


if __name__ == "__main__":
    print(f"{sys.argv[1]}: {check(Path(sys.argv[1]), Path(sys.argv[2]))} figures agree")
