import gc
import os

import pytest
from hypothesis import Phase, settings

PHASES = (Phase.explicit, Phase.generate)  # shrinking a failure would take minutes

# These start first, so that no worker is left with a long group at the end.
LONGEST = ("archive", "test_backtesting.py", "test_docs.py", "test_estimation.py", "test_own_history.py")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None, phases=PHASES)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests never touch the user's cache, though they honour one that is named."""
    if not os.environ.get("FORECAST_CACHE"):
        os.environ["FORECAST_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.hookimpl(tryfirst=True)  # before xdist reads the groups
def pytest_collection_modifyitems(items):
    """One worker parses the archive and fits on it. Other tests stay with their file, whose fixtures they share."""

    def group(item):
        return "archive" if item.get_closest_marker("archive") else item.path.name

    for item in items:
        item.add_marker(pytest.mark.xdist_group(group(item)))
    items.sort(key=lambda item: LONGEST.index(group(item)) if group(item) in LONGEST else len(LONGEST))


def pytest_collection_finish():
    """Spares the garbage collector from walking, again and again, through every library that the tests import."""
    gc.freeze()
    gc.set_threshold(50_000)


def pytest_runtest_setup(item):
    if item.get_closest_marker("archive") and not os.environ.get("FORECAST_MIRROR"):
        pytest.skip("needs the real archive: set FORECAST_MIRROR")
