import pickle

from forecast.errors import ForecastError
from forecast.notes import Audience, Note


def test_a_note_survives_the_cache_and_a_users_braces():
    note = Note("odd_name", "{name} is odd.", audience=Audience.READER, remedy="Check {name}.", name="{x}")
    again = pickle.loads(pickle.dumps(ForecastError(note))).note
    assert again == "{x} is odd. Check {x}."
    assert (again.kind, again.audience, again.values) == ("odd_name", Audience.READER, {"name": "{x}"})
    assert again.fact(str.upper) == "{X} is odd."
