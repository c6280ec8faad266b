"""A version of the code with a cache of its own, in which jobs are measured in fresh processes."""

import compileall
import json
import logging
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

RELEASE = "3fe1509"
PROJECT = Path(__file__).parents[2]
WATCH = Path(__file__).with_name("watch.py")
PACKAGES = ("forecast", "historical_data", "backtests", "reports", "forecast_cli")

Word = str | Path
log = logging.getLogger(__name__)


class Unmeasured(Exception):
    """A job has no figures. The message says why, in a few words that fit a table's cell."""


@dataclass(frozen=True)
class Measured:
    seconds: float
    cpu_seconds: float
    megabytes: float
    status: int
    output: str
    errors: str

    @property
    def last_words(self) -> str:
        return (self.errors.strip().splitlines() or [f"status {self.status}"])[-1]

    def succeeded(self) -> "Measured":
        if self.status:
            print(self.errors, file=sys.stderr)
            raise Unmeasured(f"FAILED: {self.last_words}")
        return self


@dataclass(frozen=True)
class Checkout:
    code: Path
    cache: Path

    def python(self, *words: Word, fitted: bool = False, cap: int = 0) -> Measured:
        """One run in an empty folder. Its cache is empty, or if `fitted` has the archive and the standard fits."""
        with tempfile.TemporaryDirectory(dir=self.cache.parent) as place:
            if fitted:
                shutil.copytree(self._fitted_cache, Path(place, "cache"), copy_function=os.link)
            return self._watched(words, Path(place, "cache"), cap)

    def forecast(self, line: str, path: Word = "", *, fitted: bool = False, cap: int = 0) -> Measured:
        """The same for a command, in whose line `{0}` stands for the path."""
        words = [
            beside_mirror(word) if word.startswith("samples/") else word.format(path, project=PROJECT)
            for word in line.split()
        ]
        return self.python("-m", "forecast_cli", *words, fitted=fitted, cap=cap)

    def timed_inside(self, program: str, *words: Word, fitted: bool = False) -> Measured:
        """A program that times itself, and prints the seconds."""
        measured = self.python("-c", program, *words, fitted=fitted).succeeded()
        return replace(measured, seconds=float(measured.output))

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.cache.parent))

    @cached_property
    def _fitted_cache(self) -> Path:
        self._watched(("-m", "forecast_cli", "fit"), self.cache, 0).succeeded()
        return self.cache

    def _watched(self, words: Sequence[Word], cache: Path, cap: int) -> Measured:
        # Users set no thread counts, so neither version gets that help.
        environment = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
        environment |= {"PYTHONPATH": str(self.code), "FORECAST_CACHE": str(cache)}
        command = [sys.executable, WATCH, str(cap), sys.executable, *words]
        run = Measured(**json.loads(subprocess.check_output(command, cwd=cache.parent, env=environment)))
        brief = " ".join(Path(word).name for word in words if "\n" not in str(word))
        log.info(
            f"{self.code.name}: {brief}: {run.seconds:.1f} s, {run.cpu_seconds:.1f} s of CPU, {run.megabytes:.0f} MB"
        )
        return run


def current(place: Path) -> Checkout:
    return _compiled(PROJECT, place / "cache")


def released(place: Path) -> Checkout | None:
    """The release, from git. A shallow clone or a source package does not have it."""
    archive, code = place / "released.zip", place / "released"
    if not shutil.which("git") or subprocess.run(["git", "archive", "-o", archive, RELEASE], cwd=PROJECT).returncode:
        return None
    shutil.unpack_archive(archive, code)
    return _compiled(code, place / "released-cache")


def _compiled(code: Path, cache: Path) -> Checkout:
    """As after an installation, so that the first job does not pay for compiling."""
    for package in PACKAGES:
        compileall.compile_dir(code / package, quiet=1)
    return Checkout(code, cache)


def beside_mirror(name: str) -> Path:
    """A file that is not ours to publish, such as `samples/nyt_2026_senate.csv`."""
    mirror = os.environ.get("FORECAST_MIRROR")
    if not mirror or not (path := Path(mirror).parent / name).exists():
        raise Unmeasured(f"skipped: no {name}")
    return path
