"""The kinds of data and labels that the classifier takes, and the model file."""

import io
import json
import resource
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from support import ROOT, command, shifted

import dadl


def patients(rows: int, seed: int) -> Any:
    """Only the category tells the class."""
    rng = np.random.default_rng(seed)
    ward = rng.choice(["east", "west", "süd"], rows)
    return pd.DataFrame({
        "age": np.where(rng.random(rows) < 0.1, np.nan, rng.normal(50, 9, rows).round(1)),
        "ward": ward,
        "visits": pd.Series(rng.poisson(3, rows), dtype="Int64").mask(rng.random(rows) < 0.1),
        "smokes": pd.Categorical.from_codes(rng.integers(-1, 2, rows), ["yes", "no"]),
        "label": np.where(ward == "east", "ill", "well"),
    })


def test_arrays_of_any_order_and_type_give_the_same() -> None:
    xs, ys, _, _ = shifted()
    xs = xs.round() + 10
    expected = dadl.Classifier().fit(xs, ys).predict_proba(xs)
    for x in (np.asfortranarray(xs), xs.astype(np.float32), xs.astype(np.uint8), xs.astype(">f8"),
              xs.repeat(2, axis=1)[:, ::2], xs.tolist(), pd.DataFrame(xs), sparse.csc_matrix(xs)):
        assert np.allclose(dadl.Classifier().fit(x, ys).predict_proba(x), expected, atol=1e-12)


@pytest.mark.parametrize("method", ["logistic", "bridge"])
def test_sparse_rows_stay_sparse(method: str) -> None:
    rows, width = 1000, 500_000  # 4 GB as doubles
    rng = np.random.default_rng(0)
    y = np.arange(rows) % 2
    words = np.c_[y, rng.integers(2, width, (rows, 9))]
    x = sparse.csr_matrix((np.ones(10 * rows), words.ravel(), 10 * np.arange(rows + 1)),
                          (rows, width))
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    assert dadl.Classifier(method).fit(x[:600], y[:600], target=x[600:]).score(x, y) > 0.9
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 500_000  # kB
    assert np.array_equal(x.indices, words.ravel())  # the caller's matrix is as it was


def test_labels_come_back_in_their_own_type() -> None:
    xs, ys, _, _ = shifted()
    y: Any
    for y in (np.array([10, 9, -2])[ys], np.array(["10", "9", "poire, mûre"])[ys], ys == 1,
              ys.astype(np.uint8), ys.astype(np.float32), np.array(["b", "a", "c"], object)[ys]):
        model = dadl.Classifier("logistic").fit(xs, y)
        labels = model.predict(xs)
        assert labels.dtype == y.dtype and np.mean(labels == y) > 0.95
        assert np.array_equal(model.classes_[model.predict_proba(xs).argmax(1)], labels)


def test_each_kind_of_label_has_a_way_to_say_none() -> None:
    xs, ys, xt, _ = shifted()
    X, domain = np.vstack([xs, xt]), np.repeat([0, -1], 90)
    names = list(np.array(["a", "b", "c"])[ys])
    for y in (names + [None] * 90, names + [np.nan] * 90, np.array(names + ["-1"] * 90),
              pd.Series(names + [None] * 90, dtype="category"),
              pd.Series(names + [None] * 90, dtype="string")):
        assert list(dadl.Classifier("sa").fit(X, y, domain).classes_) == ["a", "b", "c"]
    y = pd.Series(list(ys) + [None] * 90, dtype="Int64")
    assert dadl.Classifier("sa").fit(X, y, domain).classes_.dtype.kind == "i"
    with pytest.warns(dadl.DataWarning, match="pass sample_domain"):
        dadl.Classifier("logistic").fit(X, np.r_[ys, [-1] * 90])


def test_frames_with_categories_and_gaps_are_matched_by_name() -> None:
    train, test = patients(200, 1), patients(50, 2)
    model = dadl.Classifier().fit(train.drop(columns="label"), train["label"])
    assert list(model.feature_names_in_) == ["age", "ward", "visits", "smokes"]
    with pytest.warns(dadl.DataWarning, match="gaps were filled"):
        assert model.score(test[test.columns[::-1]], test["label"]) > 0.95
        for i in range(len(test)):  # alone, a row may show a column as nothing but a gap
            assert model.predict(test.iloc[[i]]) == model.predict(test)[i]
    with pytest.warns(dadl.DataWarning, match="'ward' has values"):
        model.predict(test.dropna().assign(ward="north"))
    named = train.assign(label=[f"p{i}" for i in range(200)])
    with pytest.warns(dadl.DataWarning, match="left out 'label'"):
        notes = dadl.Classifier("svm").fit(named, train["label"]).notes_
    assert f"; {train.isna().sum().sum()} gaps filled" in " ".join(notes)
    with pytest.raises(ValueError, match="ward"):
        model.predict(test.drop(columns="ward"))


def test_python_and_the_command_share_models_and_probabilities(tmp_path: Path) -> None:
    source, target = patients(200, 1), patients(80, 2).drop(columns="label")
    s, t, theirs, ours = (tmp_path / name for name in ("s.csv", "t.csv", "a.mat", "b.mat"))
    source.to_csv(s, index=False)
    target.to_csv(t, index=False)
    command("fit", "-s", s, "-t", t, "-o", theirs)
    model = dadl.Classifier().fit(source.drop(columns="label"), source["label"], target=target)
    model.save(ours)
    with pytest.warns(dadl.DataWarning, match="gaps were filled"):
        probabilities = model.predict_proba(target)
        loaded = dadl.load(theirs).predict_proba(target)
    assert np.allclose(loaded, probabilities, rtol=0, atol=1e-12)
    for path in (theirs, ours):
        printed = pd.read_csv(io.StringIO(command("predict", path, t, "--probabilities")))
        assert np.allclose(printed[["p_ill", "p_well"]], probabilities, rtol=0, atol=1e-8)
    assert json.loads(command("inspect", ours, "--json"))["parameters"] == model.settings_
    assert json.loads(command("evaluate", ours, s, "--json"))["accuracy"] > 0.95


def test_a_loaded_models_labels_are_numbers_if_spelt_so(tmp_path: Path) -> None:
    xs, ys, _, _ = shifted()
    y: Any
    for y in (ys * 5, ys == 1, np.array(["007", "8", "9"])[ys]):
        dadl.Classifier("logistic").fit(xs, y).save(tmp_path / "m.mat")
        labels = dadl.load(tmp_path / "m.mat").predict(xs)
        assert labels.dtype == y.dtype and np.mean(labels == y) > 0.95


def test_bad_input_is_a_value_error_that_says_why(tmp_path: Path) -> None:
    xs, ys, xt, _ = shifted()
    spoilt = xs.copy()
    spoilt[4, 2] = np.inf
    cases: dict[str, dict[str, Any]] = {
        "row 5, column 3 is infinite": {"X": spoilt, "y": ys},
        "inconsistent numbers": {"X": xs, "y": ys[1:]},
        "there is no source": {"X": xs, "y": ys, "sample_domain": np.full(90, -1)},
        "not both": {"X": xs, "y": ys, "source": (xs, ys)},
        "must be a tuple": {"source": xs},
        "mix numbers and texts": {"source": (xs, ys), "target": (xt, ys.astype(str))},
        "zero character": {"X": xs, "y": ["a\0b", "c"] * 45},
        "weight of row 1": {"source": (xs, ys, -np.ones(90))},
    }
    for message, arguments in cases.items():
        with pytest.raises(ValueError, match=message):
            dadl.Classifier().fit(**arguments)
    with pytest.raises(ValueError, match="absent.mat"):
        dadl.load(tmp_path / "absent.mat")


@pytest.mark.whole("needs pyarrow and anndata")
def test_the_guides_lines_for_parquet_and_h5ad(tmp_path: Path, monkeypatch: Any) -> None:
    import anndata

    monkeypatch.chdir(tmp_path)
    table = patients(200, 1).rename(columns={"label": "diagnosis"})
    table.assign(hospital=["Zurich", "Basel"] * 100).to_parquet("patients.parquet")
    xs, ys, xt, _ = shifted()
    types = pd.DataFrame({"type": pd.Categorical.from_codes(ys, ["B", "NK", "T"])}).rename(str)
    anndata.AnnData(sparse.csr_matrix(xs), types).write_h5ad("atlas.h5ad")
    anndata.AnnData(sparse.csr_matrix(xt[:, :3])).write_h5ad("cells.h5ad")

    blocks = (ROOT / "docs/python.md").read_text().split("```python")
    lines = next(block for block in blocks if "read_parquet" in block).split("```")[0]
    names = {"pandas": pd, "numpy": np, "anndata": anndata, "dadl": dadl}
    exec(lines, names)
    assert np.mean(names["cells"].obs["type"].to_numpy() == types["type"].to_numpy()) > 0.9
