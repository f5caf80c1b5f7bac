"""Labels of every type, their marks, and the ways of naming domains."""

import pickle
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV, ShuffleSplit
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from support import command, masked_array, packed, shifted

import dadl

XS, YS, XT, YT = shifted()
NAMES = np.array(["oak", "elm", "ash"])
X, MASKED, DOMAIN = packed()


def test_labels_in_any_container() -> None:
    expected = dadl.Classifier("logistic").fit(XS, YS).predict(XS)
    for kind in ("string", "category", object):
        series = pd.Series(NAMES[YS]).astype(kind)
        for y in (series, series.values, series.array, pd.Index(series), tuple(series)):
            found = dadl.Classifier("logistic").fit(XS, y).predict(XS)
            assert np.array_equal(found, NAMES[expected])
    for y in (pd.array(YS, "Int64"), pd.Categorical(YS, [2, 1, 0, 9])):
        model = dadl.Classifier("logistic").fit(XS, y)
        assert model.classes_.tolist() == [0, 1, 2] and model.classes_.dtype.kind == "i"
        assert model.score(XS, y) == np.mean(expected == YS)


def test_marks_in_any_type() -> None:
    texts = np.r_[NAMES[YS], ["-1"] * 90]
    forms = [texts.astype("S"), np.where(DOMAIN < 0, "", texts).astype("S"),
             masked_array(np.r_[NAMES[YS], ["oak"] * 90], mask=DOMAIN < 0),
             [*NAMES[YS], *[-1] * 90], [*NAMES[YS], *[pd.NA] * 90]]
    if hasattr(np, "strings"):  # since NumPy 2
        forms.append(texts.astype("T"))
    expected = NAMES[dadl.Classifier("sa").fit(X, MASKED, DOMAIN).predict(XT)]
    for y in forms:
        found = dadl.Classifier("sa").fit(X, y, DOMAIN).predict(XT)
        assert np.array_equal(np.array(found.tolist()).astype(str), expected)


def test_classes_of_minus_and_plus_one() -> None:
    """The target tells its classes by another column, which only its labels can show."""
    y = np.tile([-1, 1], 100)
    xs, xt = np.random.default_rng(0).normal(size=(2, 200, 3))
    xs[:, 0] += 2 * y
    xt[:, 1] += 2 * y
    with pytest.warns(dadl.DataWarning, match="-1 is taken for a class"):
        model = dadl.Classifier().fit(xs, y, target=(xt[:100], y[:100]))
    assert model.score(xt[100:], y[100:]) > 0.9

    x, domain = np.r_[xs, xt], np.repeat([1, -1], 200)
    with pytest.raises(ValueError, match=r"unlabelled=\[\]"):
        dadl.Classifier().fit(x, np.r_[y, y], domain)
    assert dadl.Classifier(unlabelled=[]).fit(x, np.r_[y, y], domain).score(xt, y) > 0.9
    assert dadl.Classifier().fit(x, np.r_[y, y[:100], [np.nan] * 100], domain).score(xt, y) > 0.9

    masked = np.r_[y, [-1] * 200]
    model = dadl.Classifier("logistic").fit(x, masked, domain)
    assert model.score(x, masked, sample_domain=domain) == model.score(xs, y) > 0.9


@pytest.mark.parametrize("method", ["bridge", "coral"])
def test_each_target_has_its_own_map(tmp_path: Path, method: str) -> None:
    new = partial(dadl.Classifier, method)
    other = XT - [12, 0, 0, 0]
    x, y = np.r_[XS, XT, other], np.r_[YS, [-1] * 180]
    numbers, sites = np.repeat([1, -1, -2], 90), np.repeat(["Basel", "Zürich", "Bern, BE"], 90)
    models: list[tuple[Any, Any]] = [
        (new().fit(x, y, numbers), numbers),
        (new().fit(XS, YS, target=[XT, other]), numbers),
        (new().fit(x, y, pd.Categorical(sites), target=["Zürich", "Bern, BE"]), sites),
        (new().fit(source={"Basel": (XS, YS)}, target={"Zürich": XT, "Bern, BE": other}), sites)]
    order = np.random.default_rng(0).permutation(270)
    for model, domain in models:
        model.save(tmp_path / "m.mat")
        for copy in (model, pickle.loads(pickle.dumps(model)), dadl.load(tmp_path / "m.mat")):
            assert np.mean(copy.predict(x[order], domain[order]) == np.tile(YS, 3)[order]) > 0.95
            assert copy.score(other, YT, sample_domain=domain[-1]) > 0.95
    with pytest.raises(ValueError, match="sample_domain"):
        model.predict(other)
    with pytest.raises(ValueError, match="any of the model's targets, 'Zürich', 'Bern, BE'"):
        model.predict(other, "Genf")


def test_names_of_sites_need_their_target_named() -> None:
    sites = pd.Series(np.repeat(["Basel", "Bern"], 90))
    model = dadl.Classifier().fit(X, MASKED, sites, target="Bern")
    assert np.array_equal(model.predict_proba(XT),
                          dadl.Classifier().fit(X, MASKED, DOMAIN).predict_proba(XT))
    cases: dict[str, Any] = {
        "say with target=": (sites, None), "no row is of the target 'Genf'": (sites, "Genf"),
        "not both": (sites, XT), "give sample_domain too": (None, "Bern"),
        r"sample_domain\[7\] is a gap": (sites.mask(sites.index == 7), "Bern")}
    for message, (domain, target) in cases.items():
        with pytest.raises(ValueError, match=message):
            dadl.Classifier().fit(X, MASKED, domain, target=target)


def test_source_rows_are_scored_as_source_rows(tmp_path: Path) -> None:
    """So a search that has only the source's labels does not reject the method that adapts."""
    far = XT + [0, -8, 0, 0]
    x = np.r_[XS, far]
    model = dadl.Classifier().fit(x, MASKED, DOMAIN)
    assert model.score(XS, YS) < 0.8 < 0.95 < model.score(XS, YS, sample_domain=1)
    assert model.score(x, MASKED, sample_domain=DOMAIN) == model.score(XS, YS, sample_domain=1)
    assert np.array_equal(model.predict(far, -1), model.predict(far))  # the only target

    for name, rows in ("s.csv", pd.DataFrame(XS).assign(label=YS)), ("t.csv", pd.DataFrame(far)):
        rows.rename(columns=dict(enumerate("abcd"))).to_csv(tmp_path / name, index=False)
    command("fit", "-s", tmp_path / "s.csv", "-t", tmp_path / "t.csv", "-o", tmp_path / "m.mat")
    nameless = dadl.load(tmp_path / "m.mat")
    assert np.array_equal(nameless.predict(x, DOMAIN), model.predict(x, DOMAIN))


@pytest.mark.whole("needs the metadata routing of scikit-learn 1.4")
def test_a_search_routes_domains_and_groups() -> None:
    import sklearn

    with sklearn.config_context(enable_metadata_routing=True):
        search = GridSearchCV(dadl.Classifier(), {"method": ["bridge", "majority"]},
                              cv=ShuffleSplit(2, test_size=0.3, random_state=0))
        search.fit(X, MASKED, sample_domain=DOMAIN, groups=np.arange(180) // 2)
    assert search.best_score_ > 0.9 and np.mean(search.predict(XT) == YT) > 0.9


def test_a_group_stays_in_one_fold() -> None:
    """Each patient's rows are alike and the labels are noise, so only a leak can score."""
    rng = np.random.default_rng(0)
    patient = np.arange(480) // 6
    x = rng.normal(size=(80, 8))[patient] + 0.05 * rng.normal(size=(480, 8))
    data = x, rng.integers(0, 2, 80)[patient], np.where(patient < 30, 1, -1)
    leaky, = dadl.compare(*data, methods=["nn"])
    honest, = dadl.compare(*data, groups=[f"p{p}" for p in patient], methods=["nn"])
    assert leaky.accuracy > 0.9 and honest.accuracy < 0.7
    table = pd.DataFrame(x).add_prefix("m").assign(who=patient)
    named, = dadl.compare(table, *data[1:], groups="who", methods=["nn"])
    assert named.accuracy == honest.accuracy


def test_a_target_cannot_slip_past_a_scaler() -> None:
    steps = [("scale", StandardScaler()), ("adapt", dadl.Classifier())]
    with pytest.raises(ValueError, match="step 'scale' transforms X but not target"):
        Pipeline(steps).fit(XS, YS, adapt__target=XT)
    sites = np.repeat(["Basel", "Bern"], 90)
    fitted = Pipeline(steps).fit(X, MASKED, adapt__sample_domain=sites, adapt__target="Bern")
    assert fitted.score(XT, YT) > 0.9
    passed = Pipeline([("scale", "passthrough"), steps[1]]).fit(XS, YS, adapt__target=XT)
    assert passed.score(XT, YT) > 0.9


@pytest.mark.whole("needs the transform_input of scikit-learn 1.6")
def test_a_pipeline_may_transform_the_target_too() -> None:
    import sklearn

    with sklearn.config_context(enable_metadata_routing=True):
        steps = Pipeline([("scale", StandardScaler()), ("adapt", dadl.Classifier())],
                         transform_input=["target"])
        assert steps.fit(20 * XS, YS, target=20 * XT).score(20 * XT, YT) > 0.9


def test_set_output() -> None:
    frame = pd.DataFrame(XS, index=np.arange(90) + 100, columns=list("abcd"))
    for method in ("bridge", "svm"):
        steps = make_pipeline(StandardScaler(), dadl.Classifier(method))
        assert steps.set_output(transform="pandas").fit(frame, YS).score(frame, YS) > 0.95
    model = dadl.Classifier("sa", dim=2).set_output(transform="pandas")
    for z in (model.fit_transform(frame, YS, target=frame), model.transform(frame)):
        assert list(z.columns) == ["sa0", "sa1"] and z.index.equals(frame.index)
