"""dadl.h through ctypes, which releases the interpreter's lock for the length of each call.

A struct that the library hands out by pointer is declared only as far as it is read.
"""

from __future__ import annotations

import ctypes
import os
import re
import sys
import threading
import warnings
from collections.abc import Generator, Iterable
from contextlib import ExitStack
from ctypes import POINTER, c_char_p, c_double, c_int, c_size_t, c_uint, c_ulong, c_void_p
from functools import lru_cache
from itertools import count, takewhile
from pathlib import Path
from typing import Any
from weakref import WeakSet

Texts = POINTER(c_char_p)


class DataWarning(UserWarning):
    """A reason to doubt the data or the answers."""


def warn(text: str) -> None:
    """Warns at the line that called this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, DataWarning, stacklevel=level)


class Data(ctypes.Structure):
    _fields_ = [("values", c_void_p), ("rows", c_size_t), ("columns", c_size_t), ("labels", Texts)]


class DomainInfo(ctypes.Structure):
    _fields_ = [("column_count", c_size_t), ("columns", Texts), ("name", c_char_p)]


class ModelInfo(ctypes.Structure):
    _fields_ = [
        ("method", c_char_p),
        ("settings", Texts),
        ("class_count", c_size_t),
        ("classes", Texts),
        ("calibrated", c_int),
        ("source_count", c_size_t),
        ("domains", POINTER(POINTER(DomainInfo))),
        ("parts", c_void_p),
        ("target_count", c_size_t),
        ("response", c_char_p),
    ]


class ParameterInfo(ctypes.Structure):
    _fields_ = [("name", c_char_p)]


class MethodInfo(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p),
        ("summary", c_char_p),
        ("citation", c_char_p),
        ("traits", c_uint),
        ("parameters", POINTER(POINTER(ParameterInfo))),
    ]


def _all(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Phrase(ctypes.Structure):
    _fields_ = _all(c_char_p, "words option value")


class Message(ctypes.Structure):
    _fields_ = [
        ("level", c_int),
        *_all(c_char_p, "code place text"),
        ("phrases", POINTER(POINTER(Phrase))),
    ]


class Figure(ctypes.Structure):
    _fields_ = [*_all(c_char_p, "name title"), *_all(c_double, "value low high")]


class DomainResult(ctypes.Structure):
    _fields_ = [("domain", c_char_p), *_all(c_size_t, "rows labels"), ("excuse", c_char_p),
                ("score", POINTER(Figure)), ("figures", POINTER(POINTER(Figure)))]


class MethodResult(ctypes.Structure):
    _fields_ = [("method", c_char_p), ("adapted", c_int),
                ("domains", POINTER(POINTER(DomainResult))), ("mean", POINTER(DomainResult)),
                ("lead", POINTER(Figure)), ("classes", Texts), ("values", POINTER(c_double))]


class Validation(ctypes.Structure):
    _fields_ = [("rows", c_size_t), ("positive", c_char_p),
                ("methods", POINTER(POINTER(MethodResult)))]


class ColumnEffect(ctypes.Structure):
    _fields_ = [("name", c_char_p), *_all(c_double, "importance shift"),
                *_all(c_int, "matters moved")]


class LinearModel(ctypes.Structure):
    _fields_ = [*_all(c_size_t, "rows features"), ("coefficients", POINTER(c_double)),
                ("names", Texts)]


class Standing(ctypes.Structure):
    _fields_ = [
        *_all(c_char_p, "method settings"),
        ("traits", c_uint),
        ("excuse", c_char_p),
        *_all(c_double, "accuracy low high balanced_accuracy gain gain_low gain_high p agreement"),
        ("score", POINTER(Figure)),
        ("figures", POINTER(POINTER(Figure))),
    ]


class Comparison(ctypes.Structure):
    _fields_ = [
        ("recommended", c_char_p),
        *_all(c_double, "expected expected_low expected_high"),
        ("baseline", c_char_p),
        *_all(c_size_t, "rows folds"),
        *_all(c_int, "by_class thinned late"),
        ("commonest", c_char_p),
        ("commonest_share", c_double),
        *_all(c_char_p, "adapter control"),
        ("adapting_p", c_double),
        ("standings", POINTER(POINTER(Standing))),
        ("across_sources", c_int),
    ]


class MovedColumn(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p),
        *_all(c_double, "distance source_mean target_mean source_sd target_sd"),
    ]


class Point(ctypes.Structure):
    _fields_ = [*_all(c_double, "x y"), *_all(c_int, "target novel")]


class Corrected(ctypes.Structure):
    _fields_ = [*_all(c_size_t, "rows columns"), ("values", POINTER(c_double)), ("names", Texts),
                ("positions", POINTER(c_size_t)), ("corrected", POINTER(c_int))]


class Diagnosis(ctypes.Structure):
    _fields_ = [
        ("shift", c_char_p),
        *_all(c_double, "separability low high residual novel_share"),
        *_all(c_size_t, "rows labelled class_count"),
        ("classes", Texts),
        *_all(POINTER(c_double), "source_shares shares"),
        ("column_count", c_size_t),
        ("moved", POINTER(POINTER(MovedColumn))),
        ("point_count", c_size_t),
        *_all(POINTER(Point), "given adapted"),
        *_all(POINTER(c_double), "least_shares most_shares"),
        *_all(c_double, "source_mean mean unadapted_mean"),
    ]


NOTE, WARNING, ERROR = range(3)
CAUSE_MEMORY = 2
TRAIT_CONTROL = 2
TRAIT_SHARED_SPACE = 64

# The callback's arguments are of no use here, and C lets a function ignore them.
Callback = ctypes.CFUNCTYPE(c_int)

P, N = c_void_p, c_size_t
SIGNATURES: dict[str, tuple[Any, ...]] = {  # the result's type, then the arguments'
    "new": (P,),
    "free": (None, P),
    "error_cause": (c_int, P),
    "message_at": (POINTER(Message), P, N),
    "on_progress": (None, P, P, P),
    "frame_new": (P, c_char_p, N),
    "frame_free": (None, P),
    "frame_lend_numbers": (None, P, P, N, P),
    "frame_add_texts": (None, P, c_char_p, P, c_int),
    "frame_add_sparse": (None, P, P, N, P, P, P),
    "frame_set_labels": (None, P, P),
    "frame_set_weights": (None, P, P),
    "frame_set_responses": (None, P, P),
    "frame_set_groups": (None, P, P),
    "frame_set_pairs": (None, P, P),
    "frame_set_domains": (None, P, P),
    "set_option": (c_int, P, c_char_p, c_char_p),
    "fit_domains": (c_int, P, P, N, P, N),
    "fit_correction": (c_int, P, P, N, P, N, P),
    "correct_frame": (c_int, P, P, P),
    "predict_frame": (c_int, P, P, P, P, P, P),
    "predict_values": (c_int, P, P, P, P, P),
    "embed_frame": (c_int, P, P, N, P, P),
    "compare": (c_int, P, P, N, P, c_char_p, c_char_p, N, c_double, P),
    "diagnose": (c_int, P, P, N, P, P),
    "validate": (c_int, P, P, c_char_p, N, c_int, P),
    "explain": (c_int, P, P, P),
    "coefficients": (c_int, P, P),
    "novelty": (c_int, P, P, P),
    "suggest_rows": (c_int, P, P, N, P, P),
    "update": (c_int, P, P),
    "describe_model": (POINTER(ModelInfo), P),
    "save": (c_int, P, c_char_p),
    "load": (c_int, P, c_char_p),
    "to_bytes": (c_int, P, P, P),
    "from_bytes": (c_int, P, c_char_p, N),
    "list_methods": (c_int, P, P),
    "omp_codes": (c_int, P, P, P, N, P),
    "lasso_codes": (c_int, P, P, P, c_double, P),
    "learn_dictionary": (c_int, P, P, N, c_double, N, N, c_ulong, P),
}


def _load() -> ctypes.CDLL:
    library = ctypes.CDLL(str(Path(__file__).with_name("libdadl.so")))
    for name, (result, *arguments) in SIGNATURES.items():
        function = getattr(library, f"dadl_{name}")
        function.restype, function.argtypes = result, arguments
    return library


lib = _load()


def encoded(text: str) -> bytes:
    """A text as C takes it."""
    if "\0" in text:
        raise ValueError(f"{text!r} holds a zero character; remove it")
    return text.encode()


def decoded(texts: Iterable[bytes]) -> list[str]:
    """Texts from C, where a long message may be cut within a character."""
    return [text.decode(errors="replace") for text in texts]


def until_null(pointers: Any) -> list[Any]:
    """The structs of a list that NULL ends."""
    return [p.contents for p in takewhile(bool, (pointers[i] for i in count()))]


def figures_of(figures: Any) -> dict[str, float]:
    """A list of dadl_figure as NAME, NAME_low and NAME_high."""
    return {f.name.decode() + end: value for f in until_null(figures)
            for end, value in (("", f.value), ("_low", f.low), ("_high", f.high))}


# The options that an argument of another name stands for.
ARGUMENTS = {"seed": "random_state", "label": "y", "label-file": "y", "response": "y",
             "group": "groups", "domain": "sample_domain", "as": "sample_domain", "to": "target"}


def _literal(text: str) -> str:
    """A number or a truth value as it is, and other text in quotes."""
    if text in ("true", "false"):
        return text.title()
    return text if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d*[1-9])?(e[-+]?\d+)?", text) else repr(text)


def spelt(option: str, value: str | None) -> str:
    """An option of a message as a Python argument."""
    name = ARGUMENTS.get(option, option)
    if value is None:
        return "a keyword argument" if option == "set" else f"`{name}`"
    key, _, setting = value.partition("=")
    if option == "set":
        return f"{key}={_literal(setting)}"
    if option == "decimal":
        return f"decimal={value!r}"
    values = (setting if option == "search" else value).split(",")
    if option in ("ignore", "use", "categorical"):  # a number counts from 1, as its text does
        items = ", ".join(map(repr, values))
    else:
        items = ", ".join(map(_literal, values))
    if option == "search":
        return f"search={{{key!r}: [{items}]}}"
    return f"{name}={items}" if len(values) == 1 else f"{name}=[{items}]"


def _text(message: Any) -> str:
    pieces = []
    for phrase in until_null(message.phrases):
        words, option, value = (None if text is None else decoded([text])[0]
                                for text in (phrase.words, phrase.option, phrase.value))
        pieces += [words or "", spelt(option, value) if option else ""]
    return "".join(pieces)


def _watch(raised: list[BaseException]) -> Generator[int, None, None]:
    """The progress callback: cancels once a signal's handler has raised, as Ctrl-C's does.

    Handlers run as soon as Python code does.  A function would be interrupted before it reached
    its `try`, and ctypes would drop the exception; a generator resumes inside its own.
    """
    try:
        yield 0
        while True:
            yield 0
    except GeneratorExit:
        raise
    except BaseException as exception:
        raised.append(exception)
    while True:
        yield 1


class Handle:
    """A dadl_classifier.  It pickles as its model's bytes.

    Hold `lock` from a call until what the call left behind has been read.
    """

    def __init__(self, model: bytes | None = None) -> None:
        self.pointer = lib.dadl_new()
        self.lock = threading.RLock()
        self._free = lib.dadl_free  # the module may be gone when the interpreter ends
        if model is not None:
            self.shared().call("from_bytes", model, len(model), quiet=True)

    @classmethod
    def for_job(cls, regression: bool) -> Handle:
        """A new one, to predict a number or a class."""
        handle = cls()
        if regression:
            handle.set_option("response", "y")
        return handle

    def shared(self) -> Handle:
        """Says that other threads may now reach the handle."""
        with _forking:
            _shared.add(self)
        return self

    def __del__(self) -> None:
        self._free(self.pointer)

    def __reduce__(self) -> tuple[type[Handle], tuple[bytes]]:
        start, size = c_void_p(), c_size_t()
        with self.lock:
            self.call("to_bytes", ctypes.byref(start), ctypes.byref(size))
            return Handle, (ctypes.string_at(start, size.value),)

    def call(self, name: str, *arguments: Any, quiet: bool = False) -> None:
        """Calls dadl_<name>, and turns its warnings and its failure into Python's."""
        raised: list[BaseException] = []
        callback = None
        if threading.current_thread() is threading.main_thread():  # the only one with signals
            watcher = _watch(raised)
            next(watcher)
            callback = Callback(watcher.__next__)
        with self.lock:
            lib.dadl_on_progress(self.pointer, callback, None)
            failed = getattr(lib, f"dadl_{name}")(self.pointer, *arguments)
            if raised:
                raise raised.pop()
            for text in () if quiet else self.messages(WARNING):
                warn(text)
            if failed:
                short = lib.dadl_error_cause(self.pointer) == CAUSE_MEMORY
                message = " ".join(self.messages(ERROR)) or "out of memory"
                raise MemoryError(message) if short else ValueError(message)

    def set_option(self, name: str, value: str) -> None:
        self.call("set_option", encoded(name), encoded(value))

    def messages(self, level: int) -> list[str]:
        """The last call's texts of a level, with their remedies as Python's arguments."""
        found = takewhile(bool, (lib.dadl_message_at(self.pointer, i) for i in count()))
        return [_text(m.contents) for m in found if m.contents.level == level]

    @property
    def model(self) -> Any:
        return lib.dadl_describe_model(self.pointer).contents


# A child has only the thread that forked.  Another thread's call would never end there, and would
# leave its classifier locked and half written.  So a fork waits for the calls on shared handles.
_forking = threading.RLock()
_shared: WeakSet[Handle] = WeakSet()
_held = threading.local()


def _before_fork() -> None:
    _held.locks = ExitStack()
    _held.locks.enter_context(_forking)
    for handle in list(_shared):
        _held.locks.enter_context(handle.lock)


def _after_fork() -> None:
    _held.locks.close()


os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork)


@lru_cache(maxsize=None)
def catalogue(regression: bool = False) -> dict[str, tuple[int, list[str]]]:
    """Each method's traits, and the names of its parameters."""
    handle = Handle.for_job(regression)
    methods = POINTER(POINTER(MethodInfo))()
    handle.call("list_methods", ctypes.byref(methods))
    return {
        m.name.decode(): (m.traits, decoded(p.name for p in until_null(m.parameters)))
        for m in until_null(methods)
    }
