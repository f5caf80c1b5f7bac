"""The classifier among scikit-learn's tools and skada's."""

import pickle
from typing import Any

import numpy as np
import pytest
import sklearn
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_validate
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator
from support import packed, shifted

import dadl


def test_scikit_learns_checks_pass_with_no_exception() -> None:
    for method in ("bridge", "logistic"):
        check_estimator(dadl.Classifier(method))


def test_the_target_is_adapted_to() -> None:
    X, y, domain = packed()
    xs, ys, xt, yt = shifted()
    assert dadl.Classifier("logistic").fit(X, y, sample_domain=domain).score(xt, yt) < 0.8
    adapted = dadl.Classifier().fit(X, y, sample_domain=domain)
    assert adapted.score(xt, yt) > 0.9
    assert list(adapted.classes_) == [0, 1, 2]

    with_nan = dadl.Classifier().fit(X, np.where(y < 0, np.nan, y), domain)
    others = [with_nan, dadl.Classifier().fit(source=(xs, ys), target=xt),
              dadl.Classifier().fit(xs, ys, target=xt)]
    for other in others:
        assert np.array_equal(other.predict_proba(xt), adapted.predict_proba(xt))


def test_every_method_is_an_ordinary_classifier_without_domains() -> None:
    xs, ys, _, _ = shifted(60)
    fresh = shifted(60, seed=1)[0]
    methods = set(dadl._library.catalogue()) - {"majority"}
    assert len(methods) > 30
    for method in sorted(methods):
        assert dadl.Classifier(method).fit(xs, ys).score(fresh, ys) > 0.8, method


def test_domains_with_unlike_features_meet_in_one_space() -> None:
    xs, ys, xt, yt = shifted()
    xt = xt @ np.random.default_rng(0).normal(size=(4, 7))
    few = np.where(np.arange(len(yt)) < 15, yt, -1)
    model = dadl.Classifier("sddl", dim=3).fit(source=[(xs, ys)], target=(xt, few))
    assert model.score(xt, yt) > 0.85
    assert model.transform(xs, sample_domain=1).shape == model.transform(xt).shape == (90, 3)
    assert not hasattr(dadl.Classifier("svm"), "transform")


def test_each_row_is_mapped_as_one_of_its_own_domain() -> None:
    X, y, domain = packed()
    z = dadl.Classifier("sa").fit_transform(X, y, sample_domain=domain)
    assert np.allclose(z[domain > 0].mean(0), z[domain < 0].mean(0), atol=0.2)


def test_parameters_clone_and_reach_the_method() -> None:
    X, y, domain = packed()
    model = clone(dadl.Classifier("sa", dim=2).set_params(preprocess="center"))
    assert model.get_params()["dim"] == 2 and "dim=2" in repr(model)
    settings = model.fit(X, y, domain).settings_
    assert (settings["dim"], settings["preprocess"]) == ("2", "center")
    searched = dadl.Classifier("sa", search={"dim": [1, 3]}).fit(X, y, domain)
    assert searched.settings_["dim"] == "3"
    assert any(note.startswith("search: ") for note in searched.notes_)
    searched.set_params(scorer="weighted").fit(X, y, domain)
    assert any("importance-weighted" in note for note in searched.notes_)
    with pytest.raises(ValueError, match="did you mean 'dim'"):
        dadl.Classifier("sa", dims=2).fit(X, y, domain)
    with pytest.raises(ValueError, match="no parameter"):
        dadl.Classifier(fit=1)


def test_stated_shares_and_weights_reach_the_method() -> None:
    xs, ys, _, _ = shifted()
    stated = dadl.Classifier("label-shift", shares={0: 0.5, 2: 0.5}).fit(xs, ys, target=xs)
    assert set(stated.predict(xs)) == {0, 2}
    weighted = dadl.Classifier("majority").fit(source=(xs, ys, 1 + (ys == 2)))
    assert set(weighted.predict(xs)) == {2}


def test_a_pipeline_is_searched_in_two_processes_and_pickled() -> None:
    X, y, domain = packed()
    _, _, xt, yt = shifted()
    y[domain < 0] = np.where(np.arange(90) < 30, yt, -1)
    steps = Pipeline([("scale", StandardScaler()), ("adapt", dadl.Classifier("sa"))])
    search = GridSearchCV(steps, {"adapt__dim": [1, 3]}, n_jobs=2, error_score="raise",
                          cv=StratifiedKFold(3, shuffle=True, random_state=0))
    search.fit(X, y, adapt__sample_domain=domain)
    assert search.best_params_ == {"adapt__dim": 3}
    copy = pickle.loads(pickle.dumps(search))
    assert np.array_equal(copy.predict_proba(xt), search.predict_proba(xt))


def test_score_counts_only_what_has_a_label() -> None:
    X, y, domain = packed()
    _, _, xt, yt = shifted()
    model = dadl.Classifier().fit(X, y, domain)
    y[-30:] = yt[-30:]
    assert model.score(X, y, sample_domain=domain) == np.mean(model.predict(xt[-30:]) == yt[-30:])
    with pytest.raises(ValueError, match="no row has a label"):
        model.score(xt, np.full(90, -1))


def test_skadas_splitters_scorers_and_pipelines() -> None:
    skada: Any = pytest.importorskip("skada", reason="needs skada, which only pip installs")
    X, y, domain = packed()
    _, ys, xt, yt = shifted()
    scorers = pytest.importorskip("skada.metrics")
    with sklearn.config_context(enable_metadata_routing=True):
        for splitter in (skada.model_selection.SourceTargetShuffleSplit(2, random_state=0),
                         skada.model_selection.StratifiedDomainShuffleSplit(2, random_state=0)):
            for scorer in (scorers.PredictionEntropyScorer(), scorers.SoftNeighborhoodDensity(),
                           scorers.ImportanceWeightedScorer(), scorers.CircularValidation()):
                scores = cross_validate(dadl.Classifier(), X, y, params={"sample_domain": domain},
                                        cv=splitter, scoring=scorer, error_score="raise")
                assert np.isfinite(scores["test_score"]).all()
        known = {"sample_domain": domain, "target_labels": np.r_[ys, yt]}
        scores = cross_validate(dadl.Classifier(), X, y, params=known, cv=splitter,
                                scoring=scorers.SupervisedScorer(), error_score="raise")
        assert scores["test_score"].min() > 0.85
        steps = skada.make_da_pipeline(StandardScaler(), dadl.Classifier())
        assert np.mean(steps.fit(X, y, sample_domain=domain).predict(xt) == yt) > 0.9
