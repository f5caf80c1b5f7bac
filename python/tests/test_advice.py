"""compare and diagnose, beside the commands of those names."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from support import command, packed, shifted

import dadl


def both_ways(folder: Path) -> tuple[dict[str, Any], list[Any]]:
    """The same data as Python's arguments and as a command's."""
    xs, ys, xt, yt = shifted()
    names = np.array(["a", "b", "c"], object)
    source, target = (pd.DataFrame(x.round(3), columns=list("pqrs")) for x in (xs, xt))
    few = np.where(np.arange(90) < 24, names[yt], "")
    source.assign(label=names[ys]).to_csv(folder / "s.csv", index=False)
    target.assign(label=few).to_csv(folder / "t.csv", index=False)
    return ({"source": (source, names[ys]), "target": (target, few)},
            ["-s", folder / "s.csv", "-t", folder / "t.csv", "--json"])


def test_compare(tmp_path: Path) -> None:
    data, flags = both_ways(tmp_path)
    ours = dadl.compare(**data, methods=["bridge", "majority", "sa"], sa__dim=2)
    theirs = json.loads(command("compare", *flags, "--methods", "bridge,majority,sa",
                                "--set", "sa.dim=2"))
    assert vars(ours) == pytest.approx({key: theirs[key] for key in vars(ours)})
    for standing, expected in zip(ours, theirs["standings"], strict=True):
        expected["score"] = expected["accuracy"]
        expected |= dict.fromkeys(("rmse", "mae", "r2"), float("nan"))
        assert standing._asdict() == pytest.approx({key: expected[key] for key in standing._fields},
                                                   nan_ok=True)
    assert pd.DataFrame(ours).set_index("method")["settings"]["sa"] == "dim=2"
    assert f"recommended: {ours.recommended}; expect" in repr(ours)
    assert "too few labels" in repr(dadl.compare(*packed(), methods=["bridge", "sa"]))


def test_diagnose(tmp_path: Path) -> None:
    data, flags = both_ways(tmp_path)
    ours, theirs = dadl.diagnose(**data), json.loads(command("diagnose", *flags))
    for key in ("shift", "separability", "residual", "novel_share", "labelled", "shares",
                "least_shares", "most_shares"):
        assert getattr(ours, key) == pytest.approx(theirs[key])
    assert pd.DataFrame(ours.moved).iloc[0].to_dict() == pytest.approx(theirs["moved"][0])
    assert "moved: p, from a mean of" in repr(ours)
    assert pd.DataFrame(ours.given)["target"].mean() == 0.5
    assert list(dadl.diagnose(*packed()).shares) == [0, 1, 2]


def test_novelty_and_suggestions() -> None:
    _, _, xt, _ = shifted()
    model = dadl.Classifier().fit(*packed())
    assert model.novelty(np.vstack([xt, [6, 0, 0, 9]])).argmax() == 90
    assert len(set(model.suggest(xt, 5)) & set(range(90))) == 5
