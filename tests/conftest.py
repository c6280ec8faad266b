import os

import pytest
from hypothesis import Phase, settings

PHASES = (Phase.explicit, Phase.generate)  # shrinking a failure would take minutes

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None, phases=PHASES)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests never touch the user's cache, though they honour one that is named."""
    if not os.environ.get("FORECAST_CACHE"):
        os.environ["FORECAST_CACHE"] = str(tmp_path_factory.mktemp("cache"))


def pytest_runtest_setup(item):
    if item.get_closest_marker("archive") and not os.environ.get("FORECAST_MIRROR"):
        pytest.skip("needs the real archive: set FORECAST_MIRROR")
