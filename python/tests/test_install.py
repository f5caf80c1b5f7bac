"""Installing, and the example.  `make test-python` has installed from the checkout already."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
from support import ROOT

PIP = ("-m", "pip", "--disable-pip-version-check")
OFFLINE = ("--no-build-isolation", "--no-deps", "--no-index")


def python(*arguments: Any, folder: Path, **environment: str) -> str:
    return subprocess.run([sys.executable, *map(str, arguments)], cwd=folder, check=True, text=True,
                          stdout=subprocess.PIPE, env=os.environ | environment).stdout


def assert_it_runs(folder: Path) -> None:
    program = "import dadl; print(dadl.__file__, dadl.omp([[3, 4]], [[1, 0], [0, 1]], 1))"
    printed = python("-c", program, folder=folder, PYTHONPATH=str(folder / "site"))
    assert printed == f"{folder}/site/dadl/__init__.py [[0. 4.]]\n"


@pytest.mark.whole("compiles the library again")
def test_from_an_sdist_by_way_of_a_wheel(tmp_path: Path) -> None:
    python("-c", f"import setuptools.build_meta as b; b.build_sdist({str(tmp_path)!r})",
           folder=ROOT)
    python(*PIP, "wheel", *OFFLINE, *tmp_path.glob("*.tar.gz"), folder=tmp_path, CFLAGS="-O0")
    python(*PIP, "install", *OFFLINE, "--target", "site", *tmp_path.glob("*.whl"), folder=tmp_path)
    assert_it_runs(tmp_path)


@pytest.mark.whole("compiles the library again")
@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is no git checkout")
def test_from_a_git_url(tmp_path: Path) -> None:
    python(*PIP, "install", *OFFLINE, "--target", "site", f"git+{ROOT.as_uri()}", folder=tmp_path,
           CFLAGS="-O0")
    assert_it_runs(tmp_path)


def test_the_example(tmp_path: Path) -> None:
    subprocess.run([ROOT / "data-fetch/fetch", "usps-mnist"], check=True)
    data = Path(os.environ.get("DATA", ROOT / "data"), "usps-mnist")
    lines = python(ROOT / "examples/digits.py", data, folder=tmp_path).splitlines()
    accuracy = {line.split()[0]: float(line.split()[1]) for line in lines}
    assert accuracy["bridge"] > max(accuracy["logistic"], accuracy["rescaled"])
    assert (tmp_path / "digits.png").stat().st_size > 10_000
