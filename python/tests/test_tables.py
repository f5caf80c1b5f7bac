"""Each container and type of column gives what the plain array, or the file, gives."""

import io
import re
from datetime import timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from support import ROOT, command, masked_array, shifted

import dadl
from dadl import _library, _options

XS, YS, XT, YT = shifted()
NAMES = np.array(["oak", "elm", "ash"])


def answers(x: Any, y: Any = YS, **parameters: Any) -> Any:
    return dadl.Classifier("logistic", **parameters).fit(x, y, target=x).predict_proba(x)


def test_each_type_of_number_and_of_gap_gives_the_same() -> None:
    x = XS.round()
    x[3, 1] = np.nan
    column = pd.Series(x[:, 1])
    seconds = pd.to_timedelta(column, unit="s")
    forms = [column.astype("Int64"), column.astype("Float32"), seconds, seconds.astype(object),
             column.astype(object).where(column.notna(), pd.NA),
             column.astype(pd.SparseDtype(float)),
             [None if np.isnan(v) else Decimal(v) for v in column],
             pd.Series([None if np.isnan(v) else timedelta(seconds=v) for v in column], dtype="O"),
             ["" if np.isnan(v) else f"{v:g}" for v in column]]
    expected = answers(x)
    for form in forms:
        frame = pd.DataFrame(x, columns=list("abcd")).assign(b=form)
        assert np.allclose(answers(frame), expected, atol=1e-12)
        assert np.allclose(answers(frame.astype(object).to_numpy()), expected, atol=1e-12)
    assert np.array_equal(answers(masked_array(np.nan_to_num(x), mask=np.isnan(x))), expected)
    whole = np.nan_to_num(x)
    assert np.allclose(answers(pd.DataFrame(whole).astype(pd.SparseDtype(float, 0))),
                       answers(sparse.csr_matrix(whole)))


def test_columns_are_matched_by_names_of_any_type() -> None:
    expected = dadl.Classifier().fit(XS, YS, target=XT).predict_proba(XT)
    names: Any
    for names in ([400, 410, 420, 430], [400.5, 401.0, 401.5, 402.0], range(4), ["a", 7, "c", 2]):
        source, target = pd.DataFrame(XS, columns=names), pd.DataFrame(XT, columns=names)
        model = dadl.Classifier().fit(source, YS, target=target.iloc[:, ::-1])
        assert np.allclose(model.predict_proba(target.iloc[:, [2, 0, 3, 1]]), expected, atol=1e-6)


def test_columns_that_are_only_numbered_go_by_position() -> None:
    """As read_csv(header=None) gives them, where only the source began with its labels."""
    expected = dadl.Classifier().fit(XS, YS, target=XT).predict_proba(XT)
    model = dadl.Classifier().fit(pd.DataFrame(XS, columns=[1, 2, 3, 4]), YS,
                                  target=pd.DataFrame(XT))
    for rows in (XT, pd.DataFrame(XT), pd.DataFrame(XT, columns=list("abcd"))):
        assert np.allclose(model.predict_proba(rows), expected)
    assert not hasattr(model, "feature_names_in_")


@pytest.mark.whole("needs pyarrow, polars and anndata")
def test_arrow_polars_and_anndata_give_what_pandas_gives() -> None:
    import anndata
    import polars
    import pyarrow

    frame = pd.DataFrame(XS, columns=list("abcd")).assign(
        a=pd.Series(XS[:, 0].round(), dtype="Int64").mask(np.arange(90) == 5),
        wait=pd.to_timedelta(np.arange(90) % 7, unit="h"),
        ward=pd.Series(["east", "west", None, "east", "süd"] * 18),
        bed=pd.Categorical(["7", "30", "9", "9", "7", "30"] * 15))
    y = pd.Series(NAMES[YS], name="y")
    expected = answers(frame, y)
    backed = pyarrow.table(frame).to_pandas(types_mapper=pd.ArrowDtype)
    assert np.allclose(answers(backed, y.astype("string[pyarrow]").values), expected)
    for convert in (pyarrow.table, pyarrow.record_batch, polars.from_pandas):
        model = dadl.Classifier("logistic").fit(convert(frame), convert(y.to_frame())["y"],
                                                target=convert(frame))
        assert np.allclose(model.predict_proba(convert(frame.iloc[:, ::-1])), expected)
    gappy = pyarrow.array([*YS.tolist(), *[None] * 90])
    model = dadl.Classifier("sa").fit(np.r_[XS, XT], gappy, pyarrow.array([1] * 90 + [-1] * 90))
    assert model.classes_.tolist() == [0, 1, 2] and model.classes_.dtype.kind == "i"

    for stored in (np.asarray, sparse.csc_matrix):
        cells = anndata.AnnData(stored(XS), var=pd.DataFrame(index=list("abcd")))
        model = dadl.Classifier("logistic").fit(cells, YS, target=cells)
        assert np.allclose(model.predict_proba(cells[:, ::-1]), answers(stored(XS)))


def the_commands_answers(folder: Path, frame: Any, *flags: str) -> Any:
    source, target, model = folder / "s.csv", folder / "t.csv", folder / "m.mat"
    frame.assign(label=YS).to_csv(source, index=False)
    frame.to_csv(target, index=False)
    command("fit", "-s", source, "-t", target, "-o", model, "--method", "logistic", *flags)
    printed = command("predict", model, target, "--probabilities")
    return pd.read_csv(io.StringIO(printed))[["p_0", "p_1", "p_2"]]


def test_marks_and_columns_are_named_as_for_the_command(tmp_path: Path) -> None:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(XS.round(2), columns=list("abcd")).assign(
        a=np.where(np.arange(90) % 9, XS[:, 0].round(2), 7.5), noise=rng.normal(size=90).round(2),
        b=np.where(np.arange(90) % 8, XS[:, 1].round(2).astype(str), "absent"),
        code=rng.integers(0, 4, 90))
    expected = the_commands_answers(tmp_path, frame, "--missing", "7.5,absent", "--ignore", "noise",
                                    "--categorical", "code")
    for x, ignore, categorical in (frame, "noise", ["code"]), (frame.to_numpy(), [4], 5):
        found = answers(x, missing=[7.5, "absent"], ignore=ignore, categorical=categorical)
        assert np.allclose(found, expected, rtol=0, atol=1e-8)
    for x in frame.to_numpy().tolist(), frame.to_records(index=False):
        found = answers(x, missing={0: 7.5, 1: ["absent"]}, ignore=4, categorical=5)
        assert np.allclose(found, expected, rtol=0, atol=1e-8)
    with pytest.raises(ValueError, match="by position from 0"):
        answers(frame, ignore=-1)


def test_a_counter_is_left_out_unless_it_is_asked_for(tmp_path: Path) -> None:
    plain = pd.DataFrame(XS.round(2), columns=list("abcd"))
    frame = plain.assign(serial=np.arange(90))
    with pytest.warns(Warning, match="left out 'serial': counts the rows.*`use`"):
        assert np.array_equal(answers(frame), answers(plain))
    expected = the_commands_answers(tmp_path, frame, "--use", "serial")
    assert np.allclose(answers(frame, use="serial"), expected, rtol=0, atol=1e-8)
    assert not np.allclose(expected, answers(plain))


def test_cells_are_read_as_in_a_file(tmp_path: Path) -> None:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({
        "share": [f"{10 * v:.1f}%" for v in XS[:, 0]],
        "price": [f"${1000 * abs(v):,.2f}" for v in XS[:, 1]],
        "level": [f"{v:.2f}".replace("-", "\N{MINUS SIGN}") for v in XS[:, 2]],
        "gappy": np.where(np.arange(90) % 9, XS[:, 3].round(2).astype(str), ["NA", "#N/A"] * 45),
        "coded": np.where(np.arange(90) % 7, XS[:, 3].round(2), -9999),
        "ward": rng.choice(["East", "east", " West"], 90), "smokes": rng.random(90) < 0.5,
        "day": pd.date_range("2020-01-01", periods=90), "copy": NAMES[YS]})
    expected = the_commands_answers(tmp_path, frame)
    assert np.allclose(answers(frame), expected, rtol=0, atol=1e-8)
    assert np.allclose(dadl.load(tmp_path / "m.mat").predict_proba(frame), expected, atol=1e-8)


def test_a_remedy_can_be_passed_as_it_is_spelt() -> None:
    y = np.r_[NAMES[YS], ["Unknown"] * 90]
    data = np.r_[XS, XT], y, np.repeat([1, -1], 90)
    with pytest.raises(ValueError, match="unlabelled='Unknown'"):
        dadl.Classifier().fit(*data)
    assert dadl.Classifier(unlabelled="Unknown").fit(*data).score(XT, NAMES[YT]) > 0.9
    wrapped = np.r_[YS, [255] * 90].astype(np.uint8)
    with pytest.raises(ValueError, match="unlabelled=255"):
        dadl.Classifier().fit(data[0], wrapped, data[2])
    model = dadl.Classifier(unlabelled=255).fit(data[0], wrapped, data[2])
    assert model.score(data[0], wrapped) == model.score(XS, YS)

    counts = (600 + 100 * XS[:, 0]).round()
    frame = pd.DataFrame({"count": [f"{v:,.0f}".replace(",", ".") for v in counts]})
    with pytest.raises(ValueError, match="with decimal='.' or decimal=','"):
        answers(frame)
    assert np.allclose(answers(frame, decimal=","), answers(counts[:, None]))


def test_every_option_in_a_message_is_an_argument() -> None:
    """Of the layers that rows in memory go through."""
    texts = [re.sub(r'"\s+"', "", path.read_text()) for path in (ROOT / "src").rglob("*.c")
             if not {"io", "files", "cli", "lab"} & set(path.relative_to(ROOT).parts)]
    named = {name for text in texts
             for name in re.findall(r'DADL_OPTION(?:_AS)?\(\s*"([a-z-]+)"', text)}
    arguments = {*dadl.Classifier().get_params(), "set", "scorer", *_options.CRITERION,
                 *(name for job in (dadl.Classifier.fit, dadl.Adapter.fit, dadl.compare)
                   for name in job.__code__.co_varnames)}
    named -= {"skip", "classes"}  # named only of a file
    assert len(named) > 5
    assert {_library.ARGUMENTS.get(name, name) for name in named} <= arguments
