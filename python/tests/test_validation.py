"""validate, explain and coef_, with the metrics beside scikit-learn's."""

import json
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from support import command

import dadl


def sites(seed: int = 0, classes: int = 2) -> tuple[Any, Any, Any]:
    """Three sites, in which `sign` tells the class and `offset` the site.  Many rows are equal."""
    rng = np.random.default_rng(seed)
    site = np.repeat([7, 8, 9], 150)
    y = rng.choice(classes, 450, p=[0.8, 0.2] if classes == 2 else None)
    X = pd.DataFrame({"idle": rng.integers(2, size=450), "offset": site + rng.integers(2, size=450),
                      "sign": np.round(1.5 * y + rng.normal(size=450))})
    return X, y, site


def recall_at(specificity: float, truth: Any, p: Any) -> float:
    alarms, recalls, _ = metrics.roc_curve(truth, p, drop_intermediate=False)
    return float(recalls[alarms <= 1 - specificity + 1e-12].max())


@pytest.mark.parametrize("seed, method", enumerate(["bridge", "logistic", "forest", "nn"]))
def test_metrics_are_scikit_learns_with_ties(seed: int, method: str) -> None:
    X, y, site = sites(seed)
    found = dadl.validate(X, y, site, method=method, specificity=0.8, balanced=True)
    for row in found:
        own = site == row["domain"]
        truth, p, said = y[own], found.values[own], found.predictions[own].astype(int)
        assert len(np.unique(p)) < 50
        expected = {"accuracy": metrics.accuracy_score(truth, said),
                    "balanced_accuracy": metrics.balanced_accuracy_score(truth, said),
                    "macro_f1": metrics.f1_score(truth, said, average="macro"),
                    "recall": metrics.recall_score(truth, said),
                    "specificity": metrics.recall_score(truth, said, pos_label=0),
                    "auc": metrics.roc_auc_score(truth, p),
                    "average_precision": metrics.average_precision_score(truth, p),
                    "recall_at_specificity": recall_at(0.8, truth, p),
                    "brier": metrics.brier_score_loss(truth, p)}
        assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-12)
    assert found.mean["auc"] == pytest.approx(pd.DataFrame(found)["auc"].mean())


def test_metrics_of_three_classes_and_the_command(tmp_path: Path) -> None:
    X, y, site = sites(classes=3)
    model = dadl.Classifier("logistic").fit(X[site < 9], y[site < 9])
    model.save(tmp_path / "m.mat")
    X, y = X[site == 9], y[site == 9]
    X.assign(label=y).to_csv(tmp_path / "t.csv", index=False)
    found = json.loads(command("evaluate", tmp_path / "m.mat", tmp_path / "t.csv", "--json"))
    p, hot = model.predict_proba(X), np.eye(3)[y]
    assert found["auc"] == pytest.approx(metrics.roc_auc_score(y, p, multi_class="ovr"))
    assert found["average_precision"] == pytest.approx(metrics.average_precision_score(hot, p))
    assert found["brier"] == pytest.approx(((p - hot) ** 2).sum(axis=1).mean())


def test_metrics_of_a_regression() -> None:
    X, _, site = sites()
    y = 2 * X["sign"].to_numpy() + np.sin(np.arange(450))
    found = dadl.validate(X, y, site, regression=True, method="ridge")
    truth, said = y[site == 7], found.values[site == 7]
    assert [found[0][name] for name in ("rmse", "mae", "r2")] == pytest.approx(
        [metrics.mean_squared_error(truth, said) ** 0.5, metrics.mean_absolute_error(truth, said),
         metrics.r2_score(truth, said)])


def test_validate_is_the_commands(tmp_path: Path) -> None:
    X, y, site = sites()
    X.assign(label=y, site=site).to_csv(tmp_path / "all.csv", index=False)
    ours = dadl.validate(X, y, site, labels=10, ordered=True, methods=["forest"])
    theirs = json.loads(command("validate", "--data", tmp_path / "all.csv", "--domain", "site",
                                "--labels", 10, "--ordered", "--methods", "forest", "--json"))
    for a, b in ((ours, theirs), (ours.unadapted, theirs["unadapted"]),
                 (ours.others["forest"], theirs["others"][0])):
        assert a.mean == pytest.approx(b["mean"])
    assert list(pd.DataFrame(ours)["domain"]) == [7, 8, 9]
    assert "no domain comes before it" in repr(ours)
    assert np.isnan(ours.values).sum() == 150 + 2 * 10


def test_shuffled_labels_change_no_prediction_of_their_domain() -> None:
    X, y, site = sites()
    other = np.r_[np.random.default_rng(1).permutation(y[:150]), y[150:]]
    a, b = (dadl.validate(X, labels, site).values for labels in (y, other))
    assert np.array_equal(a[:150], b[:150]) and not np.array_equal(a[150:], b[150:])


def test_explain_names_what_was_planted() -> None:
    X, y, site = sites()
    for table, names in (X, ("sign", "offset")), (X.to_numpy(), (2, 1)):
        model = dadl.Classifier().fit(table[site == 7], y[site == 7], target=table[site == 9])
        found = pd.DataFrame(dadl.explain(model, table[site == 9])).set_index("column")
        assert (found["importance"].idxmax(), found["shift"].idxmax()) == names
        assert found["moved"].sum() == 1


def test_a_threshold_survives_pickling() -> None:
    X, y, _ = sites()
    labels = np.array(["well", "ill"])[y]
    model = dadl.Classifier("logistic", positive="ill", threshold=0.1).fit(X, labels)
    said = pickle.loads(pickle.dumps(model)).predict(X)
    assert np.array_equal(said == "ill", model.predict_proba(X)[:, 0] >= 0.1)


@pytest.mark.parametrize("classes", [2, 3])
def test_linear_methods_have_coefficients_in_the_columns_units(classes: int) -> None:
    X, y, _ = sites(classes=classes)
    X = X * [1e-3, 1e4, 1]
    model = dadl.Classifier("logistic").fit(X, y)
    scaler = StandardScaler().fit(X)
    peer = LogisticRegression(tol=1e-10).fit(scaler.transform(X), y)
    assert model.coef_ * scaler.scale_ == pytest.approx(peer.coef_, abs=0.03)
    logits = X.to_numpy() @ model.coef_.T + model.intercept_
    assert np.array_equal(logits.argmax(axis=1) if classes > 2 else logits[:, 0] > 0,
                          model.predict(X))
    assert model.coef_names_ == list(X)
    for method in "forest", "nn":
        assert not hasattr(dadl.Classifier(method).fit(X, y), "coef_")
