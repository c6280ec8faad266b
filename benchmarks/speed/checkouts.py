"""A version of the code with a cache of its own, in which jobs are measured in fresh processes."""

import compileall
import json
import logging
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

RELEASE = "d935ec7"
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

    def python(self, *words: Word, keep: bool = False, cap: int = 0) -> Measured:
        """One run in an empty folder. It works on a copy of the cache, unless it is to `keep` what it computes."""
        self.cache.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.cache.parent) as place:
            cache = self.cache if keep else shutil.copytree(self.cache, Path(place, "cache"), copy_function=os.link)
            # Users set no thread counts, so neither version gets that help.
            environment = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
            environment |= {"PYTHONPATH": str(self.code), "FORECAST_CACHE": str(cache)}
            command = [sys.executable, WATCH, str(cap), sys.executable, *words]
            run = Measured(**json.loads(subprocess.check_output(command, cwd=place, env=environment)))
        brief = " ".join(Path(word).name for word in words if "\n" not in str(word))
        log.info(
            f"{self.code.name}: {brief}: {run.seconds:.1f} s, {run.cpu_seconds:.1f} s of CPU, {run.megabytes:.0f} MB"
        )
        return run

    def forecast(self, *words: Word, keep: bool = False, cap: int = 0) -> Measured:
        return self.python("-m", "forecast_cli", *words, keep=keep, cap=cap)

    def timed_inside(self, program: str, *words: Word) -> Measured:
        """A program that times itself, and prints the seconds."""
        measured = self.python("-c", program, *words).succeeded()
        return replace(measured, seconds=float(measured.output))

    def forget(self, *kinds: str) -> None:
        for kind in kinds:
            shutil.rmtree(self.cache / kind, ignore_errors=True)

    def need_archive(self, *, fitted: bool = False) -> None:
        """Puts the parsed archive in the cache, and perhaps the standard model's fits."""
        if not (fetched := self.cache / "fetched").exists():
            if (run := self.forecast("data", "fetch", keep=True)).status:
                raise Unmeasured(f"skipped: no archive ({run.last_words})")
            fetched.touch()
        if fitted and not (complete := self.cache / "fits" / "complete").exists():
            self.forecast("fit", keep=True).succeeded()
            complete.touch()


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
