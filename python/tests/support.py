"""What the tests share.  They run on the installed package, with DADL naming the command."""

import os
import subprocess
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).parents[2]
masked_array: Any = np.ma.array  # which older NumPy leaves untyped


def shifted(rows: int = 90, seed: int = 0) -> tuple[Any, Any, Any, Any]:
    """Source rows, their classes, target rows and theirs: three blobs, and then an offset."""
    rng = np.random.default_rng(seed)
    y = np.arange(rows) % 3
    source, target = (5 * np.eye(3, 4)[y] + rng.normal(size=(rows, 4)) for _ in range(2))
    return source, y, target + [6, 0, 0, 0], y


def packed(rows: int = 90) -> tuple[Any, Any, Any]:
    """The same as skada has it: X, y with the target's labels masked, and sample_domain."""
    xs, ys, xt, _ = shifted(rows)
    return np.vstack([xs, xt]), np.r_[ys, np.full(rows, -1)], np.repeat([1, -2], rows)


def command(*arguments: Any) -> str:
    words = [os.environ["DADL"], *map(str, arguments)]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout
