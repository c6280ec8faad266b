"""Every example in the manual runs, offline, in a copy of the examples' folder."""

import doctest
import importlib
import inspect
import json
import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import forecast
from scripts import publish, reference
from tests.examples import ROOT, blocks, not_printed, run_command, run_page, work_offline

PAGES = sorted((ROOT / "docs").glob("*.md"))
# The pages of measurements show only the commands of the benchmarks.
GUIDES = [page for page in PAGES if page.name not in ("accuracy.md", "speed.md")]


def read(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [p for p in GUIDES if re.search("```(sh|python|toml)", read(p))], ids=lambda p: p.name)
def test_examples_run(page, tmp_path, monkeypatch):
    work_offline(tmp_path, monkeypatch)
    for sample, printed in run_page(read(page)):
        assert not not_printed(sample, printed), printed


def test_a_sample_with_any_figure_altered_is_caught(tmp_path, monkeypatch):
    work_offline(tmp_path, monkeypatch)
    (_, command, _), (_, sample, _) = blocks(read(ROOT / "docs/tutorial.md"))[:2]
    printed = run_command(command)
    altered = [f"{sample[: d.start()]}{(int(d[0]) + 1) % 10}{sample[d.end() :]}" for d in re.finditer(r"\d", sample)]
    assert not not_printed(sample, printed)
    assert altered and all(not_printed(wrong, printed) for wrong in altered)


def test_the_readme_has_the_2028_forecast_of_its_picture():
    chambers = forecast.run(cycle=2028, as_of=publish.AS_OF).chambers.dropna(subset="p_dem_control")
    rows = [
        f"| {c.office.title()} | {c.p_dem_control:.0%} | {c.dem_seats_p10:.0f} to {c.dem_seats_p90:.0f} |"
        for c in chambers.itertuples()
    ]
    readme = read(ROOT / "README.md")
    assert f"**The 2028 forecast**, as of {publish.AS_OF}," in readme
    assert re.findall(r"^\| (?:President|Senate|House) \|.*", readme, re.M) == rows


def test_the_notebook_runs_and_draws_and_is_kept_without_outputs(tmp_path, monkeypatch):
    """Its own cells assert that the dense formula and the scores worked by hand match the package's."""
    work_offline(tmp_path, monkeypatch)
    drawn = []
    monkeypatch.setattr(plt, "show", lambda: drawn.extend(ax.has_data() for ax in plt.gcf().axes))
    namespace = {"__name__": "__main__"}
    for cell in json.loads(read(ROOT / "docs/examples/lesson.ipynb"))["cells"]:
        if cell["cell_type"] == "code":
            assert not cell["outputs"]
            exec("".join(cell["source"]), namespace)
    plt.close("all")
    assert drawn == [True] * 3


@pytest.mark.parametrize(("language", "name"), [("python", "appointed.py"), ("toml", "ads.toml")])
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
