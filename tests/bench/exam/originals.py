"""The libraries that the exam's models follow, each on one core.

All are at their defaults but MiniSom, which has none for its size and gets those of our som,
and RidgeCV, which tries 17 penalties in place of its 3.
"""

import math
import time
import warnings
from typing import Any, Callable

import numpy as np
import xgboost
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier, RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.linear_model import RidgeCV
from sklearn.metrics import pairwise_distances_argmin
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

Array = Any
Predict = Callable[[Array], Array]

warnings.simplefilter("ignore", ConvergenceWarning)


def fit_xgboost(x: Array, y: Array, seed: int) -> Predict:
    classes = int(y.max()) + 1
    settings: dict[str, Any] = {"nthread": 1, "seed": seed, "objective": "binary:logistic"}
    if classes > 2:
        settings.update(objective="multi:softmax", num_class=classes)
    booster = xgboost.train(settings, xgboost.QuantileDMatrix(x, y, nthread=1), 100)
    return lambda rows: np.rint(booster.inplace_predict(rows)).astype(int)


def fit_xgboost_regressor(x: Array, y: Array, seed: int) -> Predict:
    rows = xgboost.QuantileDMatrix(x, y, nthread=1)
    return xgboost.train({"nthread": 1, "seed": seed}, rows, 100).inplace_predict


def fit_ridge(x: Array, y: Array, _seed: int) -> Predict:
    return RidgeCV(np.logspace(-4, 4, 17)).fit(x, y).predict


def fit_minisom(x: Array, y: Array, seed: int) -> Predict:
    """A row gets the commonest class of the nearest cell that has training rows."""
    from minisom import MiniSom  # only this peer needs it

    grid = min(max(math.ceil(math.sqrt(len(x) / 3)), 3), 20)
    som = MiniSom(grid, grid, x.shape[1], sigma=1.5, learning_rate=0.5, random_seed=seed)
    som.random_weights_init(x)
    som.train(x, 25 * grid * grid, random_order=True)
    cells = som.get_weights().reshape(grid * grid, -1)
    counts = np.zeros((len(cells), y.max() + 1))
    np.add.at(counts, (pairwise_distances_argmin(x, cells), y), 1)
    used = counts.any(axis=1)
    return lambda rows: counts[used].argmax(axis=1)[pairwise_distances_argmin(rows, cells[used])]


def fit_of(estimator: Any) -> Callable[[Array, Array, int], Predict]:
    return lambda x, y, seed: estimator(random_state=seed).fit(x, y).predict


# How each is fitted, and whether it needs its inputs scaled and its missing values filled.
ORIGINALS = {
    "RandomForest": (fit_of(RandomForestClassifier), False),
    "ExtraTrees": (fit_of(ExtraTreesClassifier), False),
    "XGBoost": (fit_xgboost, False),
    "MLPClassifier": (fit_of(MLPClassifier), True),
    "MiniSom": (fit_minisom, True),
    "SVC": (fit_of(SVC), True),
    "RandomForestRegressor": (fit_of(RandomForestRegressor), False),
    "XGBRegressor": (fit_xgboost_regressor, False),
    "RidgeCV": (fit_ridge, True),
}


def answer(name: str, train: Array, labels: Array, test: Array, seed: int) -> tuple[Array, float]:
    """The answers that an original gives the test rows, and the seconds of its fit alone."""
    fit, scaled = ORIGINALS[name]
    if scaled:
        scaler = make_pipeline(SimpleImputer(), StandardScaler()).fit(train)
        train, test = scaler.transform(train), scaler.transform(test)
    numeric = labels.dtype == float
    classes, y = np.unique(labels, return_inverse=True)
    start = time.perf_counter()
    predict = fit(train, labels if numeric else y, seed)
    seconds = time.perf_counter() - start
    return predict(test) if numeric else classes[predict(test)], seconds
