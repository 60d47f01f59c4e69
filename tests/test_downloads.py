import gzip
import hashlib
import os
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from credflow import InputError, downloads
from credflow.downloads import fetch

CONTENT = random.Random(0).randbytes(400_000)
SHA256 = hashlib.sha256(CONTENT).hexdigest()


class Handler(BaseHTTPRequestHandler):
    """Follows the server's script: each entry is a status to refuse with, "cut" or "part". Then it behaves."""

    def do_GET(self):
        server = self.server
        server.requests.append(self.headers)
        step = server.script.pop(0) if server.script else None
        if isinstance(step, int):
            self.send_response(step)
            if step == 429:
                self.send_header("Retry-After", server.retry_after)
            self.end_headers()
            return
        is_current = self.headers.get("If-Range", server.tag) == server.tag
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if server.ranges and is_current else 0
        body = server.content[start : start + 50_000 if step == "part" else None]
        is_range = start or step == "part"
        self.send_response(200 if not is_range else 206 if body else 416)
        if is_range and body:
            self.send_header("Content-Range", f"bytes {start}-{start + len(body) - 1}/{len(server.content)}")
        if server.encoding:
            self.send_header("Content-Encoding", server.encoding)
        if server.tag:
            self.send_header("ETag", server.tag)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:140_000] if step == "cut" else body)

    def do_CONNECT(self):
        self.send_error(403)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(downloads, "BACKOFF_SECONDS", 0)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.script, server.requests, server.retry_after, server.encoding = [], [], "7", None
        server.content, server.tag, server.ranges = CONTENT, '"1"', True
        server.address = f"127.0.0.1:{server.server_port}"
        server.url = f"http://{server.address}/corpus.bin"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_download_says_who_asks_and_how_large_it_is_and_respects_the_umask(server, tmp_path, caplog):
    before = os.umask(0o027)
    try:
        path = fetch(server.url, tmp_path / "data" / "corpus.bin", SHA256, megabytes=480)
    finally:
        os.umask(before)
    assert path.read_bytes() == CONTENT
    assert path.stat().st_mode & 0o777 == 0o640
    assert list(path.parent.iterdir()) == [path]
    assert server.requests[0]["User-Agent"].startswith("credflow/")
    assert "about 480 MB" in caplog.text


def test_a_busy_server_is_asked_again_when_it_says(server, tmp_path, monkeypatch, caplog):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    server.script = [503, 429, 500]
    assert fetch(server.url, tmp_path / "a", SHA256).read_bytes() == CONTENT
    assert waits == [7]
    assert "again in 7.0 seconds" in caplog.text


def test_a_long_wait_is_refused_and_named(server, tmp_path):
    server.script, server.retry_after = [429], "3600"
    with pytest.raises(InputError, match="wait at least 60 minutes"):
        fetch(server.url, tmp_path / "a")


@pytest.mark.parametrize("script", [["cut", "part"], ["part"] * 8])
def test_a_reply_that_covers_less_than_was_asked_is_continued(server, tmp_path, script):
    server.script = list(script)
    assert fetch(server.url, tmp_path / "a").read_bytes() == CONTENT


def test_a_server_that_only_ever_sends_the_first_part_is_given_up_on(server, tmp_path):
    server.script, server.ranges = ["part"] * 20, False
    with pytest.raises(InputError, match="only a part"):
        fetch(server.url, tmp_path / "a")


@pytest.mark.parametrize("script", [[], ["cut"]])
def test_a_gzip_encoding_is_undone_unless_the_file_is_gzip(server, tmp_path, script):
    server.content, server.encoding = gzip.compress(CONTENT), "gzip"
    for name, content in {"a.csv": CONTENT, "a.csv.gz": server.content}.items():
        server.script = list(script)
        assert fetch(server.url, tmp_path / name).read_bytes() == content


@pytest.mark.parametrize(("status", "attempts"), [(404, 1), (502, 1 + downloads.RETRIES)])
def test_a_lasting_refusal_is_named(server, tmp_path, status, attempts):
    server.script = [status] * 20
    with pytest.raises(InputError, match=f"save it as .*{status}"):
        fetch(server.url, tmp_path / "a")
    assert len(server.requests) == attempts


@pytest.mark.parametrize("tag", ['"1"', ""])
def test_a_cut_transfer_is_resumed(server, tmp_path, tag):
    server.script, server.tag = ["cut", "cut"], tag
    assert fetch(server.url, tmp_path / "a").read_bytes() == CONTENT
    starts = [int(request.get("Range", "bytes=0-")[6:-1]) for request in server.requests]
    assert starts[0] == 0 < starts[1] < starts[2]


def test_a_server_without_ranges_starts_over_and_is_given_up_on(server, tmp_path):
    server.script, server.ranges = ["cut"], False
    assert fetch(server.url, tmp_path / "a").read_bytes() == CONTENT
    server.script = ["cut"] * 20
    with pytest.raises(InputError, match="Connection broken"):
        fetch(server.url, tmp_path / "b")
    assert not (tmp_path / "b").exists()


@pytest.mark.parametrize(
    ("tags", "content"),
    [
        (('"1"', '"1"'), CONTENT),
        (('"1"', '"2"'), CONTENT[::-1]),
        (("", ""), CONTENT[::-1]),
        (('"1"', '"1"'), b"a"),
    ],
    ids=["same", "changed", "no validator", "shorter"],
)
def test_a_later_run_resumes_only_the_same_file(server, tmp_path, tags, content):
    server.script, server.tag = ["cut", 404], tags[0]
    with pytest.raises(InputError, match="404"):
        fetch(server.url, tmp_path / "a")
    server.content, server.tag = content, tags[1]
    assert fetch(server.url, tmp_path / "a").read_bytes() == content
    assert ("Range" in server.requests[2]) == bool(tags[0])


def test_a_wrong_checksum_keeps_nothing_and_a_present_file_is_never_replaced(server, tmp_path):
    with pytest.raises(InputError, match="checksum is wrong"):
        fetch(server.url, tmp_path / "a", "0" * 64)
    assert not any(tmp_path.iterdir())
    (tmp_path / "a").write_text("mine")
    with pytest.raises(InputError, match="move it away"):
        fetch(server.url, tmp_path / "a", SHA256)
    assert (tmp_path / "a").read_text() == "mine"


@pytest.mark.parametrize("proxy", ["http://{address}", "http://"])
def test_a_proxy_error_is_called_one(server, tmp_path, monkeypatch, proxy):
    monkeypatch.setenv("https_proxy", proxy.format(address=server.address))
    with pytest.raises(InputError, match="the proxy failed") as error:
        fetch(f"https://{server.address}/a", tmp_path / "a", SHA256)
    assert "checksum" not in str(error.value)


def test_jobs_that_want_one_file_download_it_once(server, tmp_path):
    with ThreadPoolExecutor(3) as jobs:
        paths = list(jobs.map(lambda _: fetch(server.url, tmp_path / "a", SHA256), range(3)))
    assert paths[0].read_bytes() == CONTENT
    assert len(server.requests) == 1
