"""The downloader, against a server on loopback."""

import errno
import hashlib
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from forecast import ForecastError
from historical_data import cache, sources

CONTENT = b"a,b\n" + b"1,2\n" * 5000


@pytest.fixture
def server(monkeypatch, tmp_path):
    """Answers with each of `server.faults` in turn, and then properly."""
    release = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            served.paths.append(self.path)
            fault = served.faults.pop(0) if served.faults else None
            if fault == "stall":
                release.wait(5)
                return
            self.send_response(fault if isinstance(fault, int) else 200)
            if fault == 429:
                self.send_header("Retry-After", served.retry_after)
            self.send_header("Content-Length", len(CONTENT))
            self.end_headers()
            self.wfile.write({"cut": CONTENT[:999], "altered": CONTENT.replace(b"1", b"7")}.get(fault, CONTENT))

        def log_message(self, *_):
            pass

    served = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    served.faults, served.paths, served.waits = [], [], []
    threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
    pinned = sources.PinnedFile("Nobody", "owner/repo/commit/a table.csv", hashlib.sha256(CONTENT).hexdigest())
    monkeypatch.setattr(sources, "SOURCES", {"table": pinned})
    monkeypatch.setattr(sources, "TIMEOUT", 0.3)
    monkeypatch.setattr("pooch.core.time.sleep", served.waits.append)
    monkeypatch.setenv("FORECAST_MIRROR", f"http://127.0.0.1:{served.server_port}/")
    monkeypatch.setenv("FORECAST_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield served
    release.set()
    served.shutdown()
    served.server_close()


def test_a_file_is_downloaded_once(server):
    assert sources.status()["status"][0] == "missing"
    assert sources.fetch("table").read_bytes() == sources.fetch("table").read_bytes() == CONTENT
    assert server.paths == ["/owner/repo/commit/a%20table.csv"]
    assert sources.status()["status"][0] == "verified"


@pytest.mark.parametrize("fault", [503, "cut", "altered", "stall"])
def test_a_passing_fault_is_retried(server, fault):
    server.faults = [fault]
    assert sources.fetch("table").read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("fault", "message"), [(404, "answered 404"), ("cut", "cut off"), ("altered", "checksum"), ("stall", "timed out")]
)
def test_a_lasting_fault_is_named_and_leaves_no_file(server, fault, message):
    server.faults = [fault] * 9
    with pytest.raises(sources.ArchiveUnavailable, match=message):
        sources.fetch("table")
    assert len(server.paths) == 1 + sources.RETRIES
    assert not [path for path in cache.cache_folder().rglob("*") if path.is_file()]


def test_a_damaged_copy_is_replaced(server):
    sources.fetch("table").write_bytes(b"oops")
    assert sources.status()["status"][0] == "damaged"
    assert sources.fetch("table").read_bytes() == CONTENT


def test_the_mirror_may_be_a_folder(server, monkeypatch, tmp_path):
    monkeypatch.setenv("FORECAST_MIRROR", str(tmp_path))
    with pytest.raises(sources.ArchiveUnavailable, match="no such file"):
        sources.fetch("table")
    (tmp_path / "owner/repo/commit").mkdir(parents=True)
    (tmp_path / "owner/repo/commit/a table.csv").write_bytes(CONTENT)
    assert sources.fetch("table").read_bytes() == CONTENT and not server.paths


def test_a_damaged_cache_entry_is_computed_again(server):
    assert cache.cached("kind", "key", lambda: 1) == cache.cached("kind", "key", lambda: 2) == 1
    (cache.cache_folder() / "kind" / "key").write_bytes(b"oops")
    assert cache.cached("kind", "key", lambda: 3) == 3


def test_the_parsed_form_is_keyed_on_the_code_and_the_pins(tmp_path):
    digests = set()
    for name in ("parse.py", "sources.toml", "table.csv"):
        (tmp_path / name).write_text(name)
        digests.add(cache.source_digest.__wrapped__(str(tmp_path)))
    assert len(digests) == 3
    with pytest.raises(FileNotFoundError):
        cache.source_digest("forecast/no_such_folder")


@pytest.mark.parametrize("as_date", [False, True])
def test_a_download_waits_as_long_as_the_server_asks(server, as_date):
    server.faults, server.retry_after = [429], formatdate(time.time() + 30, usegmt=True) if as_date else "30"
    assert sources.fetch("table").read_bytes() == CONTENT
    assert max(server.waits) == pytest.approx(30, abs=5)


def test_a_wait_too_long_is_refused_and_the_server_is_left_alone(server):
    server.faults, server.retry_after = [429], "3600"
    with pytest.raises(sources.ArchiveUnavailable, match="3600 seconds"):
        sources.fetch("table")
    assert len(server.paths) == 1


def test_a_cache_that_cannot_be_written_still_serves(server, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("FORECAST_CACHE", str(tmp_path / "file" / "cache"))
    assert sources.fetch("table").read_bytes() == sources.fetch("table").read_bytes() == CONTENT
    assert len(server.paths) == 1 and cache.cached("kind", "key", lambda: 1) == 1


def test_a_full_disk_names_the_folder(server, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("pathlib.Path.write_bytes", full)
    monkeypatch.setattr(sources, "_download", full)
    for act in (lambda: cache.store("kind", "key", 1), lambda: sources.fetch("table")):
        with pytest.raises(ForecastError, match=f"no room left in the cache, {cache.cache_folder()}"):
            act()
