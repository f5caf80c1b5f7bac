"""The regressor, and the advice for numbers."""

import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

import dadl


def spectra(seed: int, mean: float = 0, offset: float = 0) -> tuple[Any, Any]:
    rng, j = np.random.default_rng(seed), np.arange(8)
    y = mean + rng.normal(size=150)
    x = np.outer(y, np.sin(j)) + np.outer(rng.normal(size=150), np.cos(j / 2))
    return x + 0.1 * rng.normal(size=x.shape) + offset * np.cos(j * j), y


def first(count: int, y: Any) -> Any:
    return np.where(np.arange(len(y)) < count, y, np.nan)


def test_scikit_learns_checks_pass_on_the_regressor() -> None:
    for method in ("bridge", "ridge"):
        check_estimator(dadl.Regressor(method))


def test_the_regressor_adapts_saves_and_loads(tmp_path: Path) -> None:
    (xs, ys), (xt, yt), (x, y) = spectra(1), spectra(2, 1, 8), spectra(3, 1, 8)
    assert dadl.Regressor().fit(xs, ys).score(x, y) < 0.5
    model = dadl.Regressor().fit(xs, ys, target=(xt, first(25, yt)))
    assert model.score(x, y) > 0.98
    low, high = model.predict_interval(x).T
    assert 0.8 < np.mean((low <= y) & (y <= high)) and np.all(high - low < 0.5)
    packed = dadl.Regressor().fit(np.vstack([xs, xt]), np.r_[ys, first(25, yt)],
                                  sample_domain=np.repeat([1, -1], 150))
    model.save(tmp_path / "m.mat")
    loaded = dadl.load(tmp_path / "m.mat")
    assert isinstance(loaded, dadl.Regressor)
    for other in (packed, loaded, pickle.loads(pickle.dumps(model))):
        assert np.array_equal(other.predict(x), model.predict(x))


def test_the_regressor_is_updated_by_labels() -> None:
    (xt, yt), (x, y) = spectra(2, 1, 8), spectra(3, 1, 8)
    assert dadl.Regressor().fit(*spectra(1)).update(xt, first(25, yt)).score(x, y) > 0.98


def test_the_regressor_refuses_what_is_no_number() -> None:
    x, y = spectra(1)
    with pytest.raises(ValueError, match="must hold numbers"):
        dadl.Regressor().fit(x, np.where(y > 0, "high", "low"))


def test_advice_for_a_regressor() -> None:
    source, (xt, yt) = spectra(1), spectra(2, 1)
    diagnosis = dadl.diagnose(source=source, target=xt, regression=True)
    assert diagnosis.mean == pytest.approx(yt.mean(), abs=0.05) and not diagnosis.shares
    assert "mean response" in repr(diagnosis)
    xt, yt = spectra(2, 1, 8)
    comparison = dadl.compare(source=source, target=(xt, first(25, yt)), regression=True,
                              methods=["bridge", "forest"])
    assert comparison[0].method == "bridge" and comparison[0].rmse < 0.12 < comparison[1].rmse
    assert "RMSE" in repr(comparison)
