"""Builds libctfprobe from the checkout around this folder, and puts it into the package."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CHECKOUT = Path(__file__).resolve().parents[1]
LIBRARY = "libctfprobe.so.1"


def compile_library(folder: str) -> Path:
    jobs = str(len(os.sched_getaffinity(0)))
    try:
        subprocess.run(["cmake", "-S", CHECKOUT, "-B", folder, "-DCTFP_SIM=OFF"], check=True)
        subprocess.run(["cmake", "--build", folder, "-j", jobs, "-t", "shared_library"], check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise SystemExit(
            f"libctfprobe could not be built: {error}\n"
            "It needs the whole checkout, and the packages that docs/installing.md lists."
        ) from None
    return Path(folder, "lib", LIBRARY)


class BuildLibrary(build_ext):
    def get_ext_filename(self, name: str) -> str:
        return os.path.join(*name.split(".")[:-1], LIBRARY)

    def build_extension(self, extension: Extension) -> None:
        target = Path(self.get_ext_fullpath(extension.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory() as folder:
            shutil.copy(compile_library(folder), target)


setup(ext_modules=[Extension("ctfprobe.libctfprobe", [])], cmdclass={"build_ext": BuildLibrary})
