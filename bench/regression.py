"""Runs diPLSlib and scikit-learn's boosting on the exported splits of `make regression`.

    regression.py FOLDER TRIALS.csv DRAWS > table.md

Each peer's error is averaged as the suite's is: over the first DRAWS draws, and then geometrically
over a set's tasks and over sets.  Ours on those draws stand beside them.  diPLSlib is given the
number of factors that our di-pls chose, and is left out if it cannot be imported.
"""
import csv
import importlib
import importlib.util
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import loadmat
from sklearn.ensemble import HistGradientBoostingRegressor

Array = Any
FITS: dict[bytes, Any] = {}


def boosted(x: Array, y: Array) -> Any:
    """The conditions share their sources, so a fit is kept.  Leaves are small, for the spectra."""
    key = x.tobytes() + y.tobytes()
    if key not in FITS:
        leaf = min(20, len(y) // 8)
        FITS[key] = HistGradientBoostingRegressor(min_samples_leaf=leaf, random_state=0).fit(x, y)
    return FITS[key]


def di_pls(xs: Array, ys: Array, xt: Array, yt: Array, factors: int) -> Array:
    """For all the target's rows, of which the first have the responses yt.  Wide rows are turned
    into their span, which changes no answer and saves minutes."""
    rows = np.vstack([xs - xs.mean(axis=0), xt - xt.mean(axis=0)])
    if rows.shape[1] > len(rows):
        rows = rows @ np.linalg.qr(rows.T)[0]
    x, y = rows[:len(ys) + len(yt)], np.r_[ys, yt]
    slopes = importlib.import_module("diPLSlib.functions").dipals(
        x - x.mean(axis=0), (y - y.mean())[:, None], rows[:len(ys)], rows[len(ys):], factors, 0,
        heuristic=True)[0]
    return y.mean() + (rows[len(ys):] - x.mean(axis=0)) @ slopes.ravel()


def peers(data: dict[str, Array], factors: int) -> dict[str, Array]:
    """Each one's predictions for the test rows."""
    xs, ys, test = data["X_source"], data["y_source"].ravel(), data["X_test"]
    known, yt = data["X_target"].reshape(-1, test.shape[1]), data["y_target"].ravel()
    xt, source = np.vstack([known, test]), boosted(xs, ys)
    moved = xt - xt.mean(axis=0) + xs.mean(axis=0)
    found = {"boosting": boosted(np.vstack([xs, known]), np.r_[ys, yt]).predict(xt)}
    for name, rows in (("boosting-o", xt), ("boosting-c", moved)):
        p = source.predict(rows)
        found[name] = p + (np.mean(yt - p[:len(yt)]) if len(yt) else 0)
    if importlib.util.find_spec("diPLSlib"):
        found["diPLSlib"] = di_pls(xs, ys, xt, yt, factors)
    return {name: p[len(yt):] for name, p in found.items()}


def read(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def main(folder: Path, trials: Path, draws: int) -> None:
    if not importlib.util.find_spec("diPLSlib"):
        print("Python cannot import diPLSlib, so its row is left out.", file=sys.stderr)
    ours = {(t["part"], t["task"], t["trial"], t["method"]): t for t in read(trials)}
    errors: Any = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    spreads: dict[tuple[str, str], float] = {}
    splits = [s for s in read(folder / "index.csv") if int(s["trial"]) <= draws]
    for s in splits:
        own = {m: ours[s["part"], s["task"], s["trial"], m] for m in ("bridge", "di-pls")}
        settings = dict(word.split("=") for word in own["di-pls"]["settings"].split())
        data = loadmat(folder / s["file"])
        # The first condition tests every row of the target.
        spread = spreads.setdefault((s["task"], s["trial"]), float(data["y_test"].std()))
        found = {name: float(trial["rmse"]) / spread for name, trial in own.items()}
        for name, p in peers(data, int(settings["factors"])).items():
            found[name] = np.sqrt(np.mean((p - data["y_test"].ravel()) ** 2)) / spread
        for name, error in found.items():
            errors[name, s["part"]][s["set"]][s["task"]].append(error)
    parts = list(dict.fromkeys(s["part"] for s in splits))
    print("| Method |", " | ".join(parts), "|\n|---|" + "--:|" * len(parts))
    for name in dict.fromkeys(name for name, _ in errors):
        logs = ([np.mean(np.log([np.mean(task) for task in tasks.values()]))
                 for tasks in errors[name, part].values()] for part in parts)
        print(f"| {name} |", " | ".join(f"{np.exp(np.mean(sets)):.3f}" for sets in logs), "|")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
