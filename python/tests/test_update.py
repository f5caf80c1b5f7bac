"""Following a stream with update."""

import pickle
from typing import Any

import numpy as np
import pytest

import dadl


def batch(step: int, classes: int = 3) -> tuple[Any, Any]:
    """Blobs that turn about the origin by 20 degrees a step."""
    y = np.arange(60 * classes) % classes
    angle = np.radians(20 * step + 120 * y)
    centres = (4 + 2 * y + 4 * (y == 3))[:, None] * np.c_[np.cos(angle), np.sin(angle), 0 * y]
    return centres + np.random.default_rng(step).normal(size=centres.shape), y


def test_update_follows_a_drift_and_survives_pickling() -> None:
    model = dadl.Classifier().fit(*batch(0))
    assert model.score(*batch(6)) < 0.1
    for step in range(1, 7):
        assert model.update(batch(step)[0]) is model
        model = pickle.loads(pickle.dumps(model))
    assert model.score(*batch(6)) > 0.97


def test_labels_bring_a_new_class_of_the_same_type() -> None:
    model = dadl.Classifier().fit(*batch(0))
    X, y = batch(1, classes=4)
    with pytest.warns(UserWarning, match="is new"):
        model.update(X, np.where(np.arange(len(y)) < 24, y, -1))
    assert model.classes_.tolist() == [0, 1, 2, 3]
    assert model.predict_proba(X).shape == (240, 4)
    assert model.score(X, y) > 0.97


def test_a_failed_update_changes_nothing() -> None:
    X, y = batch(0)
    model = dadl.Classifier().fit(X, y)
    before = model.predict_proba(X)
    with pytest.raises(ValueError, match="features"):
        model.update(X[:, :2])
    assert np.array_equal(model.predict_proba(X), before)
