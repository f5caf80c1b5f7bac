"""The transformer that gives corrected rows."""

import io
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator
from support import command, packed, shifted

import dadl


def test_scikit_learns_checks_pass() -> None:
    check_estimator(dadl.Adapter())


def test_the_offset_is_undone_with_labels_a_response_or_neither() -> None:
    xs, ys, xt, _ = shifted(300)
    for y, limit in (ys, 0.2), (None, 0.2), (ys + 0.5, 0.6):  # of 1.5, in the rows as given
        adapter = pickle.loads(pickle.dumps(dadl.Adapter().fit(xs, y, target=xt)))
        assert np.abs(adapter.transform(xt) - (xt - [6, 0, 0, 0])).mean() < limit
        assert any("same mix" in note for note in adapter.notes_) == (y is None)


def test_each_row_is_corrected_as_one_of_its_own_domain() -> None:
    X, y, domain = packed()
    rows = dadl.Adapter().set_output(transform="pandas").fit_transform(X, y, sample_domain=domain)
    assert list(rows.columns) == ["x0", "x1", "x2", "x3"]
    assert np.array_equal(rows[domain > 0], X[domain > 0])
    assert np.allclose(rows[domain > 0].mean(), rows[domain < 0].mean(), atol=0.4)
    assert np.allclose(dadl.Adapter().fit(X, y).transform(X), X)


def test_a_frame_keeps_its_form_and_gets_the_commands_numbers(tmp_path: Path) -> None:
    xs, ys, xt, _ = shifted()
    source, target = (pd.DataFrame(x, columns=list("abcd"), index=np.arange(90) + 7).assign(
        colour=["red", "blue"] * 45) for x in (xs, xt))
    target.loc[9, "b"] = np.nan
    rows = dadl.Adapter().fit(source, ys, target=target).transform(target[target.columns[::-1]])
    assert rows["colour"].equals(target["colour"]) and np.isnan(rows.loc[9, "b"])
    source.assign(label=ys).to_csv(tmp_path / "s.csv", index=False)
    target.to_csv(tmp_path / "t.csv", index=False)
    written = pd.read_csv(io.StringIO(
        command("correct", "-s", tmp_path / "s.csv", "-t", tmp_path / "t.csv",
                "--save", tmp_path / "map.mat")))
    assert np.allclose(rows[list("abcd")], written[list("abcd")], equal_nan=True)
    loaded = dadl.Adapter.load(tmp_path / "map.mat").transform(target)
    assert np.allclose(loaded[list("abcd")], written[list("abcd")], equal_nan=True)


def test_pairs_as_a_column_or_an_array() -> None:
    xs, _, _, _ = shifted()
    xt, ids = 3 - 2 * xs, np.where(np.arange(90) < 5, np.arange(90), np.nan)
    adapter: Any = dadl.Adapter()  # which mypy takes for its base class
    adapter.fit(np.vstack([xs, xt]), None, np.repeat([1, -1], 90), pairs=np.r_[ids, ids])
    assert np.allclose(adapter.transform(xt), xs, atol=1e-3)
    adapter.fit(source=np.c_[ids, xs], target=np.c_[ids, xt], pairs=0)
    assert np.allclose(adapter.transform(np.c_[ids, xt]), np.c_[ids, xs], atol=1e-3, equal_nan=True)


def test_named_domains_go_to_the_reference() -> None:
    xs, ys, xt, _ = shifted(300)
    X, y, site = np.vstack([xs, xt, 2 * xs]), np.tile(ys, 3), np.repeat(["a", "b", "c"], 300)
    rows = dadl.Adapter().fit_transform(X, y, sample_domain=site, reference="b")
    assert np.array_equal(rows[site == "b"], xt)
    assert np.abs(rows[site != "b"] - np.tile(xs + [6, 0, 0, 0], (2, 1))).mean() < 0.2
    with pytest.raises(ValueError, match="no row is of the reference 'd'"):
        dadl.Adapter().fit_transform(X, y, site, reference="d")


def test_names_of_the_output_include_columns_that_are_no_features() -> None:
    xs, ys, xt, _ = shifted()
    source, target = (pd.DataFrame(np.c_[range(90), x], columns=list("iabcd")) for x in (xs, xt))
    adapter = dadl.Adapter(ignore="i").set_output(transform="pandas").fit(source, ys, target=target)
    assert list(adapter.get_feature_names_out()) == list("iabcd")
    assert adapter.transform(target)["i"].equals(target["i"])
    assert adapter.transform(target[list("dcbai")]).equals(adapter.transform(target))


def test_it_is_a_step_of_a_pipeline() -> None:
    xs, ys, xt, yt = shifted()
    steps = make_pipeline(dadl.Adapter(), LogisticRegression()).fit(xs, ys, adapter__target=xt)
    assert steps.score(xt, yt) > 0.95 > steps[-1].score(xt, yt)


def test_it_is_a_step_of_skadas_pipelines() -> None:
    skada: Any = pytest.importorskip("skada", reason="needs skada, which only pip installs")
    X, y, domain = packed()
    _, _, xt, yt = shifted()
    with sklearn.config_context(enable_metadata_routing=True):
        steps = skada.make_da_pipeline(dadl.Adapter(), LogisticRegression())
        assert np.mean(steps.fit(X, y, sample_domain=domain).predict(xt) == yt) > 0.95
