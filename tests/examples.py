"""Running a manual's examples in this process, which is many times quicker than a shell."""

import re
import shlex
import shutil
from pathlib import Path

from click.testing import CliRunner

from forecast_cli.main import main

ROOT = Path(__file__).parent.parent


def blocks(text):
    """Each fenced block's language and code, and the options that a comment above it adds for running offline."""
    found = re.findall(r"(?:<!-- offline: ([^\n]*) -->\n)?```(\w+)\n(.*?)```", text, re.S)
    return [(language, code, offline) for offline, language, code in found]


def work_offline(folder, monkeypatch, examples="docs/examples"):
    """Moves into a copy of the examples, with a mirror and a cache that have no archive in them."""
    monkeypatch.chdir(shutil.copytree(ROOT / examples, folder / "examples"))
    monkeypatch.setenv("FORECAST_MIRROR", str(folder))
    monkeypatch.setenv("FORECAST_CACHE", str(folder.parent / "offline-cache"))


def run_command(line):
    """Returns what it printed. The manual uses only `forecast`, `>` and `cp`."""
    command, _, target = line.partition(" > ")
    program, *arguments = shlex.split(command, comments=True)
    if program == "cp":
        shutil.copy(*arguments)
        return ""
    assert program == "forecast"
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, f"{line}\n{result.output}"
    if target:
        Path(target).write_text(result.stdout, encoding="utf-8")
    return result.output


def run_page(text):
    """Runs the blocks in order, and returns each block of sample output beside what was really printed."""
    namespace, printed, shown = {"__name__": "__main__"}, "", []
    for language, code, offline in blocks(text):
        if language == "sh":
            lines = f"{code.strip()} {offline}".replace("\\\n", "").splitlines()
            outputs = [run_command(line) for line in lines]
            printed = None if offline else outputs[-1]
        elif language == "python":
            exec(code, namespace)
        elif language == "toml":
            Path("model.toml").write_text(code, encoding="utf-8")
            run_command("forecast fit --model=model.toml --through=1998 --simulated")
        elif language == "text":
            assert printed is not None, f"This sample's command does not run here as it is shown:\n{code}"
            shown.append((code, printed))
    return shown


def not_printed(sample, printed):
    """The sample's lines that the output lacks. A sample may skip lines and narrow the columns, but change no word."""
    lines = [line.split() for line in printed.splitlines()]
    return [line for line in sample.splitlines() if line.strip() and line.split() not in lines]
