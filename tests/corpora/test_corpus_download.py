"""Downloads, from a loopback server that each test starts."""

import hashlib
import io
import subprocess
import sys
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from emohelp.corpora import CORPORA, download, fetch, load, overview
from emohelp.errors import UnavailableError


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.server.before_answer()
        if (body := self.server.files.get(self.path)) is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if self.path in self.server.cut else body)

    def log_message(self, *_):
        pass


def zipped(root, **extra):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path in root.rglob("*.wav"):
            archive.write(path, f"repository-main/{path.relative_to(root)}")
        for name, text in extra.items():
            archive.writestr(name, text)
    return buffer.getvalue()


@pytest.fixture
def server(original, monkeypatch):
    """Serves the small URDU as one archive and file by file. ``offer`` chooses the address."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.files = {f"/{path.name}": path.read_bytes() for path in original.rglob("*.wav")}
    server.files["/all.zip"] = zipped(original)
    server.asked, server.cut, server.before_answer = [], set(), lambda: None

    def offer(path, **checksum):
        entry = {"url": f"http://127.0.0.1:{server.server_port}{path}", **checksum}
        monkeypatch.setitem(CORPORA, "urdu", replace(CORPORA["urdu"], downloads=[entry]))

    server.offer = offer
    offer("/all.zip")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("EMOHELP_OFFLINE")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def target(tmp_path):
    return tmp_path / "cache" / "corpora" / "urdu"


@pytest.mark.parametrize(("path", "requests"), [("/all.zip", 1), ("/{id}.wav", 6)])
def test_a_corpus_is_downloaded_once_with_progress(server, target, capsys, path, requests):
    server.offer(path)
    assert fetch("urdu") == target
    assert len(load("urdu")) == 6
    assert len(server.asked) == requests
    assert list(target.parent.iterdir()) == [target]
    assert "100%" in capsys.readouterr().err


def test_an_archives_checksum_is_checked(server, target):
    server.offer("/all.zip", checksum=f"md5:{hashlib.md5(b'another').hexdigest()}")
    with pytest.raises(UnavailableError, match="MD5 hash .* does not match"):
        fetch("urdu")
    assert not target.exists()


def test_each_file_in_an_archive_is_checked(server, original, record, target):
    record(original / "Sad" / "SF2_F1_S01.wav")  # as long as before, but other samples
    server.files["/all.zip"] = zipped(original)
    with pytest.raises(UnavailableError, match="checksums differ: SF2_F1_S01"):
        fetch("urdu")
    assert list(target.parent.iterdir()) == []


def test_a_web_page_in_place_of_the_archive_is_not_kept(server, target):
    server.files["/all.zip"] = b"<html>Moved</html>"
    with pytest.raises(UnavailableError, match="all.zip is not a sound zip archive"):
        fetch("urdu")
    assert list(target.parent.iterdir()) == []


def test_an_archive_cannot_write_outside_its_folder(server, original, tmp_path, target):
    outside = {"../../stray.txt": "x", str(tmp_path / "stray.txt"): "x"}
    server.files["/all.zip"] = zipped(original, **outside)
    fetch("urdu")
    assert {path.is_relative_to(target) for path in tmp_path.rglob("stray.txt")} == {True}


def test_a_broken_connection_leaves_no_copy_and_the_next_run_resumes(server, target):
    server.offer("/{id}.wav")
    server.cut = {"/SM1_F1_A01.wav"}  # the fourth of six
    with pytest.raises(UnavailableError):
        fetch("urdu")
    assert not target.exists()
    server.cut, server.asked = set(), []
    download.download(CORPORA["urdu"], target)
    assert server.asked == ["/SM1_F1_A01.wav", "/SM1_F2_A02.wav", "/SM1_F3_A03.wav"]
    assert len(load("urdu")) == 6


def test_a_failure_is_remembered(server):
    server.offer("/gone.zip")
    for _ in range(2):
        with pytest.raises(UnavailableError, match="404.*Get it from"):
            load("urdu")
    assert server.asked == ["/gone.zip"]


def test_a_silent_server_is_given_up_on(server, monkeypatch):
    done = threading.Event()
    server.before_answer = lambda: done.wait(5)
    monkeypatch.setattr(download, "TIMEOUT", (1, 0.1))
    with pytest.raises(UnavailableError, match="timed out"):
        load("urdu")
    done.set()


def test_listing_and_offline_use_download_nothing(server, monkeypatch):
    for name in set(CORPORA) - {"urdu"}:
        monkeypatch.setitem(CORPORA, name, replace(CORPORA[name], downloads=[]))
    assert not overview()["present"].any()
    monkeypatch.setenv("EMOHELP_OFFLINE", "1")
    with pytest.raises(UnavailableError, match="EMOHELP_OFFLINE"):
        load("urdu")
    assert server.asked == []


def test_two_processes_share_a_cache(server, tmp_path, target):
    both_are_downloading = threading.Barrier(2, timeout=60)
    server.before_answer = both_are_downloading.wait
    code = f"""
import dataclasses, pathlib
from emohelp.corpora import CORPORA, catalogue, load
catalogue.MANIFESTS = pathlib.Path({str(tmp_path)!r})
CORPORA["urdu"] = dataclasses.replace(CORPORA["urdu"], downloads={CORPORA["urdu"].downloads!r})
assert len(load("urdu")) == 6
"""
    processes = [subprocess.Popen([sys.executable, "-c", code]) for _ in range(2)]
    assert [process.wait(90) for process in processes] == [0, 0]
    assert list(target.parent.iterdir()) == [target]
