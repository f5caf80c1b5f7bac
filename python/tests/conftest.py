"""`make test-python` leaves out, and says so, the tests that `make test-python-conda` adds."""

from typing import Any

import pytest


def pytest_addoption(parser: Any) -> None:
    parser.addoption("--whole", action="store_true", help="run the tests marked whole too")


def pytest_configure(config: Any) -> None:
    config.addinivalue_line("markers", "whole(why): is slow, or needs what Debian lacks")
    config.addinivalue_line("filterwarnings", "ignore::dadl.DataWarning")  # unless a test asks


def pytest_collection_modifyitems(config: Any, items: list[Any]) -> None:
    for item in items:
        mark = item.get_closest_marker("whole")
        if mark and not config.getoption("--whole"):
            item.add_marker(pytest.mark.skip(f"{mark.args[0]}; `make test-python-conda` runs it"))
