"""Time scikit-learn, SciPy and SPAMS on the inputs that solvers.c saved, and check the answers.

    peers.py FOLDER SOLVERS FILE.mat... > bench.csv

Fills the peers' columns of FOLDER/dadl.csv, taking turns on one core with the program SOLVERS.
Fails if an answer of ours disagrees with theirs.
"""

import csv
import importlib
import importlib.util
import os
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import MiniBatchDictionaryLearning, sparse_encode
from sklearn.linear_model import orthogonal_mp_gram

Matrix = NDArray[np.float64]
Peer = Callable[[str, Matrix, Matrix], Any]

SPARSITY, LAMBDA, BATCH, EPOCHS, TURNS = 20, 0.05, 256, 5, 15  # as in solvers.c
ENOUGH_SECONDS = 8  # a slow peer gets no turn past this

# How far our quality may be above a peer's. The learners shuffle differently.
TOLERANCE = {"omp": 1e-9, "lasso": 1e-9, "odl": 1e-3, "intersection": 1e-12}


def load(path: Path) -> Matrix:
    shape = np.fromfile(path, np.uint64, count=2)
    return np.fromfile(path, np.float64, offset=shape.nbytes).reshape(shape)


def scikit_learn(solver: str, atoms: Matrix, signals: Matrix) -> Any:
    if solver == "omp":
        return orthogonal_mp_gram(atoms @ atoms.T, atoms @ signals.T, n_nonzero_coefs=SPARSITY).T
    if solver == "lasso":
        return sparse_encode(signals, atoms, algorithm="lasso_cd", alpha=LAMBDA)
    if solver == "odl":
        learner = MiniBatchDictionaryLearning(
            len(atoms), alpha=LAMBDA, batch_size=BATCH, max_iter=EPOCHS, fit_algorithm="cd",
            dict_init=atoms.copy(), tol=0, max_no_improvement=None, random_state=0)
        return learner.fit(signals).components_
    # sum min(x, y) = (sum x + sum y - sum |x - y|) / 2
    return 1 - squareform(pdist(signals, "cityblock")) / 2


def spams(solver: str, atoms: Matrix, signals: Matrix) -> Any:
    library = importlib.import_module("spams")
    if solver == "omp":
        return library.omp(signals.T, atoms.T, L=SPARSITY, numThreads=1).toarray().T
    if solver == "lasso":
        return library.lasso(signals.T, atoms.T, lambda1=LAMBDA, numThreads=1).toarray().T
    steps = EPOCHS * -(-len(signals) // BATCH)
    return library.trainDL(signals.T, D=atoms.T, K=len(atoms), lambda1=LAMBDA, batchsize=BATCH,
                           iter=steps, numThreads=1, verbose=False).T


def measure(peer: Peer, solver: str, atoms: Matrix, signals: Matrix) -> tuple[float, Matrix]:
    """The better processor time of two runs, in milliseconds, and the answer."""
    seconds = []
    for _ in range(2):
        start = time.process_time()
        answer = peer(solver, atoms, signals)
        seconds.append(time.process_time() - start)
    return 1e3 * min(seconds), answer


def qualities(solver: str, atoms: Matrix, signals: Matrix, answer: Matrix) -> Any:
    """Each signal's objective, or each kernel value."""
    if solver == "intersection":
        return answer
    if solver == "odl":
        return qualities("lasso", answer, signals, scikit_learn("lasso", answer, signals))
    penalty = LAMBDA * np.abs(answer).sum(axis=1) if solver == "lasso" else 0
    return ((signals - answer @ atoms) ** 2).sum(axis=1) / 2 + penalty


def agrees(solver: str, ours: Matrix, theirs: Matrix) -> bool:
    if solver == "odl":
        return bool(ours.mean() <= theirs.mean() + TOLERANCE[solver])
    excess = ours - theirs if solver == "lasso" else np.abs(ours - theirs)
    return bool(excess.max() <= TOLERANCE[solver])


def complete(folder: Path, row: dict[str, str], our_time: Callable[[str], float]) -> None:
    name = row["workload"]
    solver = name.split("-")[0]
    atoms, signals, answer = (load(folder / f"{name}.{part}")
                              for part in ("atoms", "signals", "answer"))
    peers: list[tuple[str, str, Peer]] = [("peer", "speedup", scikit_learn)]
    if solver != "intersection" and importlib.util.find_spec("spams"):
        peers.append(("spams", "spams_speedup", spams))
    for prefix, ratio, peer in peers:
        times: list[float] = []
        ratios = []
        while len(times) < TURNS and 2e-3 * sum(times) < ENOUGH_SECONDS:
            milliseconds, reply = measure(peer, solver, atoms, signals)
            times.append(milliseconds)
            ratios.append(milliseconds / our_time(name))
        theirs = qualities(solver, atoms, signals, reply)
        row[f"{prefix}_ms"] = f"{np.median(times):.1f}"
        row[ratio] = f"{np.median(ratios):.1f}"
        row[f"{prefix}_quality"] = f"{theirs.mean():.6f}"
        # SPAMS's `omp` selects atoms by another rule, so its quality is shown but not compared.
        if peer is scikit_learn and not agrees(
                solver, qualities(solver, atoms, signals, answer), theirs):
            sys.exit(f"peers.py: {name}: dadl and scikit-learn disagree: {row}")


def main(folder: Path, program: str, files: list[str]) -> None:
    warnings.simplefilter("ignore")  # scikit-learn warns of each signal that is also an atom
    rows = list(csv.DictReader((folder / "dadl.csv").read_text().splitlines()))
    writer = csv.DictWriter(sys.stdout, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with subprocess.Popen([program, "--turns", *files], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, text=True) as ours:
        def our_time(name: str) -> float:
            assert ours.stdout
            print(name, file=ours.stdin, flush=True)
            return float(ours.stdout.readline())

        for row in rows:
            complete(folder, row, our_time)
            writer.writerow(row)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], sys.argv[3:])
