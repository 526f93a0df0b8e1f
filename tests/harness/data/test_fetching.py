import gzip
import hashlib
import io
import os
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

DIGEST = hashlib.sha256(b"1.5").hexdigest()


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


@pytest.fixture
def server(monkeypatch):
    """Serves `server.body` on the loopback address, and promises `server.extra` bytes more."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests += 1
            self.send_response(server.before.pop(0) if server.before else server.status)
            for header in server.headers.items():
                self.send_header(*header)
            self.send_header("Content-Length", str(len(server.body) + server.extra))
            self.end_headers()
            self.wfile.write(server.body)

        def log_message(self, *_):
            pass

    monkeypatch.setattr("repro.harness.data.download.FIRST_PAUSE", 0)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.extra, server.status, server.requests = b"1.5", 0, 200, 0
        server.before, server.headers = [], {}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def declare(project, server, pin=f", sha256: {DIGEST}", name="a", address="x"):
    project.write("study.py", "def f(file): return {'x': float(file.read_text())}")
    url = f"http://127.0.0.1:{server.server_port}/{address}"
    project.case(
        f"data:\n  file: {{path: d/x.csv, url: '{url}'{pin}}}\nexpect: {{x: 1.5}}", name, "study:f"
    )


def cached():
    return [path for path in Path(os.environ["REPRO_CACHE"]).glob("*/*") if path.is_file()]


@pytest.mark.parametrize(
    "body",
    [b"1.5", zipped({"X.CSV": "1.5", "readme.txt": "no"}), zipped({"../../outside.txt": "1.5"})],
    ids=["plain", "member by name", "member with a path"],
)
def test_fetch_once_and_check_without_the_network(project, server, body):
    server.body = body
    declare(project, server)
    assert (project.repro("check").code, server.requests) == (1, 0)
    assert [project.repro(command).code for command in ("fetch", "fetch", "check")] == [0, 0, 0]
    assert server.requests == 1
    assert [path.name for path in cached()] == ["x.csv"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"body": b"1.6"}, "changed or truncated"),
        ({"extra": 10}, "truncated: 3 of 13 bytes"),
        ({"extra": 10**12}, "larger than the limit"),
        ({"status": 404}, "404"),
        ({"status": 202}, "202"),
        ({"status": 206}, "206"),
        ({"body": b"\xef\xbb\xbf<!-- sso -->\n<HTML>Log in"}, "a web page"),
        ({"body": b"<p>Log in</p>", "headers": {"Content-Type": "text/html"}}, "a web page"),
        ({"body": b"<!DOCTYPE html><p>Log in"}, "a web page"),
        ({"body": zipped({"x.csv": "1.5"})[:-30]}, "zip is damaged or truncated"),
        ({"body": zipped({"a": "1", "b": "2"})}, "cannot tell which file"),
    ],
)
def test_a_bad_download_says_so_and_leaves_nothing(project, server, fault, cause):
    vars(server).update(fault)
    declare(project, server)
    outcome = project.repro("fetch")
    assert outcome.code == 1
    assert cause in outcome.text
    assert cached() == []


def test_a_damaged_copy_in_the_cache_is_fetched_again(project, server):
    declare(project, server)
    project.repro("fetch")
    cached()[0].write_text("1.")
    assert "changed or truncated" in project.repro("check").text
    assert [project.repro(command).code for command in ("fetch", "check")] == [0, 0]


def test_the_user_s_own_wrong_copy_is_reported_and_kept(project, server):
    declare(project, server)
    own = project.write("references/d/x.csv", "1.")
    outcome = project.repro("fetch")
    assert (outcome.code, own.read_text()) == (1, "1.")
    assert "changed or truncated" in outcome.text


def test_one_name_at_two_addresses_is_two_files(project, server):
    declare(project, server, pin="")
    project.repro("fetch")
    declare(project, server, pin="", address="another")
    assert project.repro("check").code == 1


def test_a_body_that_is_compressed_for_the_way_is_decoded(project, server):
    server.body, server.headers = gzip.compress(b"1.5"), {"Content-Encoding": "gzip"}
    declare(project, server, pin="")
    assert project.codes("fetch", "check") == [0, 0]


def test_a_gz_file_stays_packed(project, server):
    server.body, server.headers = gzip.compress(b"1.5"), {"Content-Encoding": "gzip"}
    declare(project, server, pin="")
    project.edit("references/a.yaml", "x.csv", "x.csv.gz")
    assert (project.repro("fetch").code, cached()[0].read_bytes()) == (0, server.body)


def test_a_busy_server_is_asked_again(project, server):
    server.before = [503, 202]
    declare(project, server)
    assert (project.codes("fetch", "check"), server.requests) == ([0, 0], 3)


@pytest.mark.parametrize(
    "body",
    [zipped({"archive/data.pkl": "a", "archive/version": "3"}), b"<html><body></body></html>"],
    ids=["zip", "page"],
)
def test_a_download_whose_checksum_matches_is_kept_as_it_is(project, server, body):
    server.body = body
    declare(project, server, f", sha256: '{hashlib.sha256(body).hexdigest()}'")
    assert project.repro("fetch").code == 0
    assert [path.read_bytes() for path in cached()] == [body]


def test_only_a_download_needs_the_extra(project, server, monkeypatch):
    monkeypatch.delitem(sys.modules, "repro.harness.data.download")
    monkeypatch.setitem(sys.modules, "requests", None)
    declare(project, server)
    outcome = project.repro("fetch")
    assert (outcome.code, 'pip install "repro-harness[fetch]"' in outcome.text) == (2, True)
    project.write("references/d/x.csv", "1.5")
    assert project.repro("fetch").code == 0
