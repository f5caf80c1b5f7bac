"""correction.py FOLDER PART: dadl correct beside other programs, as a table in Markdown.

The parts are those of PARTS.  $RSCRIPT has sva, and $HARMONY is an Rscript that has harmony.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.io import loadmat
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale

WORK = Path(sys.argv[1])
SOURCE, TARGET, OUT = (WORK / f"{name}.csv" for name in ("source", "target", "out"))


def write(path: Path, x: Any, **sides: Any) -> None:
    pd.DataFrame(x).add_prefix("x").assign(**sides).to_csv(path, index=False, float_format="%.7g")


def as_names(y: Any) -> list[str]:
    """Many numbers would be taken for a measurement."""
    return [f"class {label}" for label in y]


def dadl(*words: Any) -> Any:
    """Leaves the output in OUT, and returns what GNU time measured: seconds and kilobytes."""
    with OUT.open("w") as out:
        done = subprocess.run(["/usr/bin/time", "-f", "%U %S %M", "build/dadl", *map(str, words)],
                              stdout=out, stderr=subprocess.PIPE, text=True, check=True)
    user, system, kilobytes = map(float, done.stderr.split()[-3:])
    return user + system, kilobytes


def corrected(*words: str) -> Any:
    dadl("correct", "-s", SOURCE, "-t", TARGET, *words)
    return pd.read_csv(OUT).filter(regex=r"^x\d").to_numpy()


def peer(name: str, xs: Any, xt: Any) -> tuple[Any, Any, float]:
    write(SOURCE, xs)
    write(TARGET, xt)
    program = os.environ["HARMONY" if name == "harmony" else "RSCRIPT"]
    seconds = subprocess.check_output([program, "bench/correction.R", name, SOURCE, TARGET, OUT])
    both = pd.read_csv(OUT).to_numpy()
    return both[:len(xs)], both[len(xs):], float(seconds)


def downstream(xs: Any, ys: Any, xt: Any, yt: Any) -> float:
    learners = LogisticRegression(max_iter=1000), KNeighborsClassifier()
    return 100 * float(np.mean([each.fit(xs, ys).score(xt, yt) for each in learners]))


def suite() -> Iterator[list[str]]:
    """The results of `make correction`."""
    means = pd.read_csv("reports/correction.summary.csv").query("group == 'all'")
    yield ["Correction", "Accuracy", "Under skew", "Mixing", "Separation"]
    for method, rows in means.groupby("method", sort=False):
        plain, skewed = rows.itertuples()
        figures = plain.accuracy, skewed.accuracy, plain.mixing, plain.separation
        yield [method, *(f"{figure:.1f}" for figure in figures)]


def corn() -> Iterator[list[str]]:
    """PLS with ten factors on 40 samples of one spectrometer, 10 standards, and 30 to test."""
    data = loadmat("data/nir-corn/Data_Corn.mat")
    pieces = "cal", "trans", "test"
    spectra = [np.vstack([data[f"X{piece}{k}"] for piece in pieces]) for k in (1, 2, 3)]
    y = np.vstack([data[f"y{piece}"] for piece in pieces]).ravel()
    rng = np.random.default_rng(1)
    errors = []
    for xs, xt in 5 * list(permutations(spectra, 2)):
        train, standards, test = np.split(rng.permutation(len(y)), [40, 50])
        pls = PLSRegression(10, scale=False).fit(xs[train], y[train])
        write(SOURCE, xs[np.r_[train, standards]], sample=np.r_[train, standards])
        write(TARGET, xt[np.r_[test, standards]], sample=np.r_[test, standards])
        rows = {"Measured on the source": xs[test], "No correction": xt[test],
                "`--pairs`": corrected("--pairs", "sample"),
                "`--pairs -m pds`": corrected("--pairs", "sample", "-m", "pds")}
        errors.append({name: np.sqrt(np.mean((pls.predict(x[:30]).ravel() - y[test]) ** 2))
                       for name, x in rows.items()})
    yield ["Rows", "RMSE", "Standard error"]
    for name, each in pd.DataFrame(errors).items():
        yield [name, f"{each.mean():.4f}", f"{each.sem():.4f}"]


def cells() -> Iterator[list[str]]:
    """Each protocol's labels, for the other's cells."""
    stem = "data/scrna-mixology/RNAmix_{}.{}.csv.gz"
    names = "celseq2", "sortseq"
    counts = [pd.read_csv(stem.format(name, "count")).T for name in names]
    genes = counts[0].columns.intersection(counts[1].columns)
    labels = [pd.read_csv(stem.format(name, "metadata"))["mix"].replace(2, 1) for name in names]
    sides = [(x[genes].to_numpy(), y.to_numpy()) for x, y in zip(counts, labels)]
    found = []
    for (xs, ys), (xt, yt) in permutations(sides[::-1]):
        logs = [np.log1p(1e4 * x / x.sum(1)[:, None]) for x in (xs, xt)]
        variable = np.argsort(-logs[0].var(0) - logs[1].var(0))[:2000]
        both = np.vstack([scale(x[:, variable]) for x in logs])
        both = PCA(30, random_state=1).fit_transform(both)
        nearest = KNeighborsClassifier().fit(both[:len(xs)], ys)
        write(SOURCE, xs, label=ys)
        write(TARGET, xt)
        dadl("fit", "-s", SOURCE, "-t", TARGET, "-o", WORK / "model.mat")
        dadl("predict", WORK / "model.mat", TARGET)
        found.append([np.mean(pd.read_csv(OUT)["label"] == yt), nearest.score(both[len(xs):], yt)])
    dadl("correct", "-s", SOURCE, "-t", TARGET, "--report", WORK / "page")
    yield ["Way", "SORT-seq to CEL-seq2", "The reverse"]
    size = (WORK / "model.mat").stat().st_size / 1e6
    ways = (f"`dadl fit` on raw counts ({size:.0f} MB)",
            "Log, 2,000 genes, z-scores by domain, 30 axes, 5-NN")
    for way, accuracies in zip(ways, np.transpose(found)):
        yield [way, *(f"{100 * accuracy:.1f}" for accuracy in accuracies)]


def harmony() -> Iterator[list[str]]:
    """A split of each set of `make correction`, on 50 axes of both domains, as Harmony is used."""
    found = []
    index = pd.read_csv(WORK / "splits/index.csv").drop_duplicates(["part", "set"])
    for split in index.itertuples():
        m = loadmat(WORK / "splits" / split.file)
        x = scale(np.vstack([m["X_source"], m["X_test"]]))
        x = PCA(min(50, *x.shape), random_state=1).fit_transform(x)
        ys, yt = m["y_source"].ravel(), m["y_test"].ravel()
        xs, xt = x[:len(ys)], x[len(ys):]
        rows = {"No correction": (xs, xt), "Harmony": peer("harmony", xs, xt)[:2]}
        rows["`dadl correct`, no labels"] = xs, corrected()
        write(SOURCE, xs, label=as_names(ys))
        rows["`dadl correct`"] = xs, corrected()
        found.append({"part": split.part,
                      **{name: downstream(a, ys, b, yt) for name, (a, b) in rows.items()}})
    means = pd.DataFrame(found).groupby("part").mean()
    yield ["Correction", *means.index]
    for name, each in means.items():
        yield [name, *(f"{accuracy:.1f}" for accuracy in each)]


def unshifted() -> Iterator[list[str]]:
    """Two random halves of a source of each set."""
    found = []
    for split in pd.read_csv(WORK / "splits/index.csv").drop_duplicates("set").itertuples():
        m = loadmat(WORK / "splits" / split.file)
        x, y = m["X_source"], m["y_source"].ravel()
        first, second = np.array_split(np.random.default_rng(1).permutation(len(y)), 2)
        x = x[:, np.nanstd(x[first], 0) > 0]
        write(SOURCE, x[first], label=as_names(y[first]))
        write(TARGET, x[second])
        found.append([np.sqrt(np.nanmean(((rows - x[second]) / np.nanstd(x, 0)) ** 2))
                      for rows in (corrected(), corrected("-m", "combat"))])
    yield ["Correction", "Median set", "Worst"]
    for name, each in zip(("`dadl correct`", "ComBat"), np.transpose(found)):
        yield [name, f"{np.median(each):.2f}", f"{each.max():.2f}"]


def generated(rows: int) -> tuple[Any, Any, Any, Any]:
    """Ten classes in 50 features, which the target moves together and each by itself."""
    rng = np.random.default_rng(1)
    centres, moves, common = (rng.normal(0, 0.6, (count, 50)) for count in (10, 10, 1))
    ys, yt = rng.integers(10, size=(2, rows // 2))
    xs, xt = (centres[y] + rng.normal(size=(len(y), 50)) for y in (ys, yt))
    return xs, ys, 1.3 * xt + 2 * common + 0.7 * moves[yt], yt


def size() -> Iterator[list[str]]:
    """Accuracy is that of 2,000 rows of each domain."""
    yield ["Program", "Rows", "CPU seconds", "Peak MB", "Accuracy"]
    xs, ys, xt, yt = generated(100_000)
    a, b, seconds = peer("harmony", xs, xt)
    n = 2000
    yield ["No correction", "", "", "", f"{downstream(xs[:n], ys[:n], xt[:n], yt[:n]):.1f}"]
    yield ["Harmony, in memory", "100,000", f"{seconds:.1f}", "",
           f"{downstream(a[:n], ys[:n], b[:n], yt[:n]):.1f}"]
    write(SOURCE, xs, label=ys)
    write(TARGET, xt)
    header, body = TARGET.read_text().split("\n", 1)
    TARGET.write_text(header + "\n" + 20 * body)
    seconds, kilobytes = dadl("correct", "-s", SOURCE, "-t", TARGET)
    b = pd.read_csv(OUT, nrows=n).to_numpy()
    yield ["dadl, CSV to CSV", "1,000,000", f"{seconds:.1f}",
           f"{kilobytes / 1000:.0f}", f"{downstream(xs[:n], ys[:n], b, yt[:n]):.1f}"]


def sva() -> Iterator[list[str]]:
    """In the source's standard deviations."""
    xs, _, xt, _ = generated(60)
    theirs = peer("sva", xs, xt)[1]
    gap = np.abs(corrected("-m", "combat") - theirs) / xs.std(0)
    yield ["Rows", "Largest difference"]
    yield ["60 of 50 features", f"{gap.max():.1g}"]


PARTS = {part.__name__: part for part in (suite, corn, cells, harmony, unshifted, size, sva)}

if __name__ == "__main__":
    for number, line in enumerate(PARTS[sys.argv[2]]()):
        print("| " + " | ".join(line) + " |")
        if number == 0:
            print("|---" + "|--:" * (len(line) - 1) + "|")
    for path in SOURCE, TARGET, OUT:
        path.unlink(missing_ok=True)
