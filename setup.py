"""Builds the C library into the Python package, which loads it through ctypes."""

import os
import re
import subprocess
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError


class BuildLibrary(build_ext):  # type: ignore[misc]
    def get_ext_filename(self, fullname: str) -> str:
        return os.path.join(*fullname.split(".")) + ".so"

    def build_extension(self, extension: Extension) -> None:
        built = "build/libdadl.so.0"
        make = ["make", "-f", "python/library.make", f"-j{os.cpu_count() or 1}", built]
        if subprocess.run(make).returncode != 0:
            raise CompileError("the C library did not build; packages.mk lists what it needs")
        path = self.get_ext_fullpath(extension.name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        subprocess.run(["strip", "--strip-debug", built, "-o", path], check=True)


setup(
    version=re.findall(r'DADL_VERSION "(.*)"', Path("src/dadl.h").read_text())[0],
    ext_modules=[Extension("dadl.libdadl", sources=[])],
    cmdclass={"build_ext": BuildLibrary},
    # The library calls nothing of Python's, so one wheel serves every version.
    options={"build": {"build_base": "build/python"}, "bdist_wheel": {"py_limited_api": "cp310"}},
)
