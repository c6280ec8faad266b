"""The frozen forecasts are the model's one clean test, which any regeneration would spoil."""

import hashlib
from importlib.resources import files

import pytest

CHECKSUMS = {
    "chambers.csv": "aaa7521248527e49624bb468d2afaf8fd5b068cc5fa3f3112590955da2c4816c",
    "national.csv": "75c3fb7b2b045c88376e2ea88a0e7d3e5138505a080d27412e618208f6f2c974",
    "races.csv": "a356c5dfec96431ab78b8743c6771dcdcd531060857753cd910258e899b384c9",
}


@pytest.mark.parametrize("name", CHECKSUMS)
def test_the_forecasts_of_2026_are_as_they_were_frozen(name):
    text = (files("reports") / "published" / "frozen" / "2026" / name).read_text(encoding="utf-8")
    assert hashlib.sha256(text.encode()).hexdigest() == CHECKSUMS[name]
