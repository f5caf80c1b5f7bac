"""From the containers that people have to one kind of table, and from that to a dadl_frame.

Only types are judged here.  What a column means is left to the library, as it is for a file.
"""

from __future__ import annotations

import inspect
import numbers
from collections.abc import Callable, Iterable, Iterator, Sequence
from ctypes import c_void_p
from dataclasses import dataclass, replace
from datetime import timedelta
from decimal import Decimal
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.utils import check_array, column_or_1d

from ._library import encoded, lib

Rows = NDArray[np.intp]

# scikit-learn renamed this argument in 1.6.  The library finds what is not finite, and says where.
_RENAMED = "ensure_all_finite" in inspect.signature(check_array).parameters
_ANY_VALUES = {"ensure_all_finite" if _RENAMED else "force_all_finite": False}

_NUMBERS = (numbers.Real, np.bool_, Decimal)
_DURATIONS = (timedelta, np.timedelta64)
_CATEGORICAL = ("categor", "dictionary", "enum")  # how pandas, Arrow and Polars begin such a type


def text_of(value: Any) -> str:
    """A label, a category or a setting as a file would have it: 2.0 is "2"."""
    if isinstance(value, (float, np.floating)) and float(value).is_integer():
        return str(int(value))
    if isinstance(value, np.datetime64):
        return str(np.datetime_as_string(value, "auto"))
    return value.decode() if isinstance(value, bytes) else str(value)


def is_number(value: Any) -> bool:
    return isinstance(value, _NUMBERS) and not isinstance(value, _DURATIONS)


def plain(values: NDArray[Any]) -> NDArray[Any]:
    """Numbers that were held as objects, for the sake of gaps, in their own type."""
    held = values.dtype == object and all(map(is_number, values))
    return np.array(values.tolist()) if held else values


def _is_gap(value: Any) -> bool:
    """None, an empty text, or what is not plainly equal to itself: NaN, NaT and pandas's NA."""
    if isinstance(value, (str, bytes)):
        return not value
    equal = value == value
    return value is None or not (isinstance(equal, (bool, np.bool_)) and equal)


@dataclass
class Coded:
    """A column as its distinct values, in their own type, and each row's place among them."""

    values: NDArray[Any]
    codes: Rows  # -1 for a gap
    categorical: bool = False

    @classmethod
    def of(cls, cells: Any) -> Coded:
        kind = str(getattr(cells, "dtype", getattr(cells, "type", ""))).lower()
        codes, values = cells.factorize() if hasattr(cells, "factorize") else _factorize(cells)
        coded = cls(np.asarray(values), np.asarray(codes, np.intp), kind.startswith(_CATEGORICAL))
        return coded.without(_is_gap)

    def without(self, is_unwanted: Callable[[Any], bool]) -> Coded:
        """With gaps in place of some values, and only the values that occur."""
        kept = np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:] > 0
        kept &= np.array([not is_unwanted(value) for value in self.values], bool)
        places = np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1)
        return Coded(plain(self.values[kept]), places[self.codes], self.categorical)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Rows) -> Coded:
        return replace(self, codes=self.codes[rows]).without(lambda _: False)

    def texts(self) -> TextArray:
        return TextArray(map(text_of, self.values), self.codes)


def _factorize(cells: Any) -> tuple[Any, Any]:
    if hasattr(cells, "null_count"):  # of Arrow or Polars, whose gaps NumPy would take for NaN
        cells = np.array(cells.to_pylist() if hasattr(cells, "to_pylist") else list(cells), object)
    elif isinstance(cells, (list, tuple)) and len({isinstance(c, str) for c in cells}) > 1:
        cells = np.array(cells, object)  # lest NaN turn into the text "nan"
    array = np.asarray(cells)
    array = array if array.ndim == 1 else column_or_1d(array, warn=True)
    if array.dtype.kind in "OT":
        places: dict[Any, int] = {}
        codes: Any = [places.setdefault(cell, len(places)) for cell in array]
        values = np.fromiter(places, object, len(places))
    else:
        values, codes = np.unique(array, return_inverse=True)
    if isinstance(cells, np.ma.MaskedArray):
        codes = np.where(np.ravel(cells.mask), -1, codes)
    return codes, values


class TextArray:
    """Texts as C's `const char **`: those that `codes` picks, with NULL for -1; or all."""

    def __init__(self, texts: Iterable[str], codes: Rows | None = None) -> None:
        pieces = [encoded(text) + b"\0" for text in texts]
        self._bytes = np.frombuffer(b"".join(pieces) + b"\0", np.uint8)
        offsets = np.cumsum([0] + [len(piece) for piece in pieces], dtype=np.uintp)
        pointers = offsets + np.uintp(self._bytes.ctypes.data)
        pointers[-1] = 0
        self._pointers = pointers if codes is None else pointers[codes]
        self._as_parameter_ = c_void_p(self._pointers.ctypes.data)


def dense(x: Any) -> NDArray[np.float64]:
    if type(x) is np.ndarray and (x.dtype, x.ndim) == (float, 2) and x.size and x.flags.carray:
        return x  # checking would cost a linear model's prediction a few percent
    if isinstance(x, np.ma.MaskedArray):
        x = np.where(x.mask, np.nan, x.data)
    result: NDArray[np.float64] = check_array(x, dtype=np.float64, order="C", **_ANY_VALUES)
    return result


def _compressed(x: Any) -> Any:
    x = check_array(x, accept_sparse="csr", dtype=np.float64, **_ANY_VALUES)
    if not x.has_canonical_format:
        x = x.copy()
        x.sum_duplicates()
    return x


def _column(name: Any, cells: Any) -> Any:
    """A block of one column: numbers if every cell is a number or a duration, and else texts."""
    try:
        coded = Coded.of(cells)
    except TypeError as error:
        raise TypeError(f"column {name!r}: each cell of this argument must be a string or a number "
                        f"({error})") from None
    if coded.values.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: column {name!r}")
    values = coded.values
    if len(values) and all(isinstance(value, _DURATIONS) for value in values):
        values = np.array([value.total_seconds() if isinstance(value, timedelta)
                           else value / np.timedelta64(1, "s") for value in values])
    elif coded.categorical or not all(map(is_number, values)):
        return coded
    return np.append(values.astype(np.float64), np.nan)[coded.codes, None]


def _pandas_blocks(x: Any) -> Iterator[Any]:
    kinds = list(x.dtypes)
    if kinds and all(getattr(kind, "fill_value", None) == 0 for kind in kinds):
        yield _compressed(x.sparse.to_coo())
        return
    for numeric, group in groupby(range(len(kinds)), lambda j: kinds[j].kind in "biuf"):
        run = list(group)
        if numeric:
            block = x.iloc[:, run[0]:run[-1] + 1].to_numpy(np.float64, na_value=np.nan)
            yield np.ascontiguousarray(block)
        else:
            yield from (_column(x.columns[j], x.iloc[:, j]) for j in run)


def _named_block(name: str, cells: Any) -> Any:
    array = np.asarray(cells)
    if array.dtype.kind in "biuf" and not hasattr(getattr(cells, "type", None), "index_type"):
        return array.astype(np.float64)[:, None]
    return _column(name, cells)


def _array_blocks(x: Any) -> list[Any]:
    if issparse(x):
        return [_compressed(x)]
    if isinstance(x, list) and any(isinstance(cell, str) for row in x
                                   if isinstance(row, (list, tuple)) for cell in row):
        x = np.array(x, object)
    if isinstance(x, np.ndarray) and x.ndim == 2 and x.size and x.dtype.kind in "OUSTmM":
        return [_column(j, x[:, j]) for j in range(x.shape[1])]
    return [dense(x)]


def are_numbered(names: Sequence[str]) -> bool:
    """Whether columns have only the numbers that pandas gives where there is no header."""
    return len(names) > 0 and names[0] in ("0", "1") and list(names) == [
        str(int(names[0]) + j) for j in range(len(names))]


@dataclass
class Table:
    """Blocks of columns side by side: matrices of doubles, Coded texts, or one sparse matrix."""

    rows: int
    blocks: list[Any]
    names: list[str] | None = None

    @classmethod
    def of(cls, x: Any) -> Table:
        """Of an array, a sparse matrix, a frame of pandas, Arrow or Polars, or an AnnData."""
        if hasattr(x, "iloc") and x.ndim == 2:
            names, blocks = x.columns, list(_pandas_blocks(x))
        elif hasattr(x, "var_names"):
            if x.X is None:
                raise ValueError("this AnnData has no X; give one of its layers")
            names, blocks = x.var_names, _array_blocks(x.to_memory().X if x.isbacked else x.X)
        elif hasattr(x, "schema") and hasattr(x, "shape"):
            names = getattr(x, "column_names", None) or x.columns
            blocks = [_named_block(name, x[name]) for name in names]
        elif isinstance(x, np.ndarray) and x.dtype.names and x.ndim == 1:
            names = x.dtype.names
            blocks = [_named_block(name, x[name]) for name in names]
        else:
            blocks = _array_blocks(x)
            return cls(blocks[0].shape[0] if issparse(blocks[0]) else len(blocks[0]), blocks)
        return cls(x.shape[0], blocks, [text_of(name) for name in names])

    @property
    def width(self) -> int:
        return sum(1 if isinstance(block, Coded) else block.shape[1] for block in self.blocks)

    def __getitem__(self, rows: Rows) -> Table:
        if len(rows) == self.rows:
            return self
        return Table(len(rows), [block[rows] for block in self.blocks], self.names)

    def beside(self, names: list[str] | None) -> Table:
        """The table, to be matched by position if it or other columns are only numbered."""
        if (self.names and names and set(self.names) != set(names)
                and (are_numbered(self.names) or are_numbered(names))):
            return replace(self, names=None)
        return self


class Frame:
    """A dadl_frame.  Each of `sides`, such as labels or groups, has an entry a row or is None."""

    def __init__(self, name: str, table: Table, **sides: Coded | NDArray[np.float64] | None):
        self._free = lib.dadl_frame_free  # the module may be gone when the interpreter ends
        self._as_parameter_ = c_void_p(lib.dadl_frame_new(encoded(name), table.rows))
        self.table = table  # whose numbers are lent
        self.rows = table.rows
        start = 0
        for block in table.blocks:
            start += self._add(block, table.names, start)
        for side, entries in sides.items():
            if entries is not None:
                getattr(lib, f"dadl_frame_set_{side}")(
                    self, entries.texts() if isinstance(entries, Coded) else entries.ctypes)

    def __del__(self) -> None:
        self._free(getattr(self, "_as_parameter_", None))

    def _add(self, block: Any, names: list[str] | None, start: int) -> int:
        if isinstance(block, Coded):
            lib.dadl_frame_add_texts(self, encoded(names[start]) if names else None, block.texts(),
                                     block.categorical)
            return 1
        width: int = block.shape[1]
        own = TextArray(names[start:start + width]) if names else None
        if issparse(block):
            starts, indices = block.indptr.astype(np.uintp), block.indices.astype(np.uintp)
            values = np.ascontiguousarray(block.data)
            lib.dadl_frame_add_sparse(self, own, width, starts.ctypes, indices.ctypes,
                                      values.ctypes)
        else:
            lib.dadl_frame_lend_numbers(self, own, width, block.ctypes)
        return width
