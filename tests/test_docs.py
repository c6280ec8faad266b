"""Every example in the manual runs, offline, in a copy of the examples' folder."""

import doctest
import importlib
import inspect
import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from scripts import reference
from tests.examples import ROOT, blocks, run_page, work_offline

PAGES = sorted((ROOT / "docs").glob("*.md"))
# The pages of measurements show only the commands of the benchmarks.
GUIDES = [page for page in PAGES if page.name not in ("accuracy.md", "speed.md")]


def read(page):
    return page.read_text(encoding="utf-8")


def wording(line):
    """A line's first words, without its figures, which a refit may move."""
    return re.findall(r"[A-Za-z_]{2,}", line)[:4]


@pytest.mark.parametrize("page", [p for p in GUIDES if re.search("```(sh|python|toml)", read(p))], ids=lambda p: p.name)
def test_examples_run(page, tmp_path, monkeypatch):
    work_offline(tmp_path, monkeypatch)
    for shown, printed in run_page(read(page)):
        for paragraph in shown.split("\n\n"):
            assert wording(paragraph.splitlines()[0]) in [wording(line) for line in printed.splitlines()]


@pytest.mark.parametrize(
    ("language", "name"), [("python", "appointed.py"), ("python", "mode.py"), ("toml", "ads.toml")]
)
def test_the_worked_component_is_the_one_in_its_file(language, name):
    assert (language, read(ROOT / "docs/examples" / name), "") in blocks(read(ROOT / "docs/research.md"))


@pytest.mark.parametrize("page", [ROOT / "README.md", ROOT / "CHANGELOG.md", *PAGES], ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r'(?:\]\(|src=")(?!http)([^)#"]*)#?([^)"]*)', read(page)):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(target), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_api_reference_is_current():
    assert read(reference.PAGE) == reference.page(), "Run python -m scripts.reference."


def test_every_public_function_describes_its_parameters_and_has_an_example():
    for name, entry in reference.public():
        if not inspect.isclass(entry):
            described, _, example = inspect.getdoc(entry).partition("Examples\n")
            assert ">>>" in example, name
            described = described.partition("Parameters\n")[2]
            assert [p for p in inspect.signature(entry).parameters if not re.search(rf"\b{p}\b", described)] == [], name


@pytest.mark.parametrize("package", reference.PACKAGES)
def test_the_docstrings_examples_run(package, tmp_path, monkeypatch):
    work_offline(tmp_path, monkeypatch)
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE)
    module = importlib.import_module(package)
    names = {"np": np, "pd": pd} | {name: getattr(module, name) for name in module.__all__}
    for name, entry in reference.public():
        if name.startswith(f"{package}."):
            for documented in (entry, *reference.members(entry).values()):
                runner.run(doctest.DocTestParser().get_doctest(inspect.getdoc(documented), names, name, None, 0))
            plt.close("all")
    assert runner.tries and not runner.failures
