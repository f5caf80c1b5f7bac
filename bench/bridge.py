"""Time `dadl fit` and `dadl predict` beside scikit-learn's boosting, on one core.

    bridge.py DADL FOLDER > table.md

The rows are like the workload `clusters` of workloads.c.  Our time includes reading the files and
writing the model.
"""

import os
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier

ROWS, FEATURES, CLASSES, CLUSTERS, SPREAD = 10000, 30, 10, 8, 1.1
SOURCES = (1, 10, 100, 999)
TURNS = 3

Rows = tuple[NDArray[np.float64], NDArray[np.int64]]


def draw(rng: np.random.Generator, centres: NDArray[np.float64]) -> Rows:
    cluster = rng.integers(len(centres), size=ROWS)
    return (centres[cluster] + rng.normal(size=(ROWS, FEATURES))).round(3), cluster % CLASSES


def write(path: Path, x: NDArray[np.float64], last: str, cells: list[str]) -> None:
    lines = [",".join([*(f"f{j}" for j in range(FEATURES)), last])]
    lines += [",".join([*map(str, row), cell]) for row, cell in zip(x.tolist(), cells)]
    path.write_text("\n".join(lines) + "\n")


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def ours(dadl: str, folder: Path, source: Rows, target: Rows, sources: int) -> list[float]:
    """The median seconds, the accuracy and the model's megabytes."""
    every, later, model = (folder / name for name in ("all.csv", "target.csv", "bridge.mat"))
    cells = [f"{label},s{i % sources}" for i, label in enumerate(source[1])] + [",T"] * ROWS
    write(every, np.vstack([source[0], target[0]]), "label,site", cells)
    write(later, target[0], "site", ["T"] * ROWS)
    fit = [dadl, "fit", "--data", str(every), "--domain", "site", "--to", "T", "-o", str(model)]
    seconds = []
    for _ in range(TURNS):
        start = children_seconds()
        subprocess.run(fit, check=True, capture_output=True)
        answers = subprocess.check_output([dadl, "predict", model, later], text=True)
        seconds.append(children_seconds() - start)
    labels = [int(line.split(",")[0]) for line in answers.splitlines()[1:]]
    return [statistics.median(seconds), 100 * float(np.mean(target[1] == labels)),
            model.stat().st_size / 1e6]


def main() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    rng = np.random.default_rng(1)
    centres = SPREAD * rng.normal(size=(CLASSES * CLUSTERS, FEATURES))
    source, target = draw(rng, centres), draw(rng, centres)
    start = time.process_time()
    labels = HistGradientBoostingClassifier(random_state=1).fit(*source).predict(target[0])
    theirs = time.process_time() - start
    print("| Method | Sources | Time (s) | Of boosting's | Accuracy (%) | Model (MB) |")
    print("|---|--:|--:|--:|--:|--:|")
    print(f"| Boosting | 1 | {theirs:.2f} | | {100 * np.mean(labels == target[1]):.1f} | |")
    for sources in SOURCES:
        seconds, accuracy, size = ours(sys.argv[1], Path(sys.argv[2]), source, target, sources)
        print(f"| `bridge` | {sources:,} | {seconds:.2f} | {seconds / theirs:.2f} "
              f"| {accuracy:.1f} | {size:.1f} |")


if __name__ == "__main__":
    main()
