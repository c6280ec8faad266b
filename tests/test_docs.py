"""Every example in the docs runs, offline, in a copy of the examples' folder."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = sorted((ROOT / "docs").glob("*.md"))


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.S)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if re.search("```(sh|python|toml)", p.read_text(encoding="utf-8"))], ids=lambda p: p.name
)
def test_examples_run(page, tmp_path):
    folder = shutil.copytree(ROOT / "docs/examples", tmp_path / "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": folder, "env": os.environ | {"PATH": path, "FORECAST_MIRROR": str(tmp_path)}, "check": True}
    subprocess.run(["sh", "-ec", "".join(blocks(page, "sh"))], **options)
    (folder / "page.py").write_text("\n".join(blocks(page, "python")), encoding="utf-8")
    subprocess.run([sys.executable, "page.py"], **options)
    for text in blocks(page, "toml"):
        (folder / "model.toml").write_text(text, encoding="utf-8")
        subprocess.run(["forecast", "fit", "--model=model.toml", "--through=1998", "--simulated"], **options)


def test_the_worked_component_is_the_one_in_its_file():
    assert blocks(ROOT / "docs/components.md", "python")[0] == (ROOT / "docs/examples/appointed.py").read_text()


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
