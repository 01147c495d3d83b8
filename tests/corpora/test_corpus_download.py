"""Downloads, from a loopback server that each test starts."""

import hashlib
import io
import shutil
import subprocess
import sys
import threading
import time
import zipfile
from contextlib import contextmanager
from dataclasses import replace
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, repeat
from pathlib import Path

import pytest

from emohelp.corpora import CORPORA, announce, download, fetch, load, overview, transfer
from emohelp.environment import BUNDLE
from emohelp.errors import UnavailableError

POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 16044\n"


class Handler(BaseHTTPRequestHandler):
    """Serves ``files``, but first plays out ``troubles``, one for each request."""

    def do_GET(self):
        server = self.server
        server.asked.append(self.path)
        server.headers.append(self.headers)
        server.before_answer()
        trouble = next(server.troubles, None)
        body = trouble if isinstance(trouble, bytes) else server.files.get(self.path)
        if trouble == "hang up":
            return
        if body is None or isinstance(trouble, tuple):
            status, headers = trouble if isinstance(trouble, tuple) else (404, {})
            return self.answer(status, headers, b"")
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) * server.ranges
        self.answer(206 if start else 200, {}, body[start:], 20_000 if trouble == "cut" else None)

    def answer(self, status, headers, body, sent=None):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[:sent])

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


@contextmanager
def serving(original):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.files = {f"/{path.name}": path.read_bytes() for path in original.rglob("*.wav")}
    server.files["/all.zip"] = zipped(original)
    server.asked, server.headers, server.troubles, server.ranges = [], [], iter([]), True
    server.before_answer = lambda: None
    server.address = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that a download would have slept."""
    slept = []
    monkeypatch.setattr(transfer, "sleep", slept.append)
    return slept


@pytest.fixture
def server(original, monkeypatch):
    """Serves the small URDU as one archive and file by file. ``offer`` chooses the address."""

    def offer(path, **more):
        entry = {"url": server.address + path, **more}
        monkeypatch.setitem(CORPORA, "urdu", replace(CORPORA["urdu"], downloads=[entry]))

    with serving(original) as server:
        server.offer = offer
        offer("/all.zip")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("EMOHELP_OFFLINE")
        yield server


@pytest.fixture
def mirror(original):
    with serving(original) as server:
        yield server


def left_beside(target):
    return [path for path in target.parent.rglob("*") if path.is_file() and path.stat().st_size]


@pytest.fixture
def target(tmp_path):
    return tmp_path / "cache" / "corpora" / "urdu"


@pytest.mark.parametrize(("path", "requests"), [("/all.zip", 1), ("/{id}.wav", 6)])
def test_a_corpus_is_downloaded_once_with_progress(server, target, capsys, path, requests):
    server.offer(path)
    assert fetch("urdu") == target
    assert len(load("urdu")) == 6
    assert len(server.asked) == requests
    assert all(path.is_relative_to(target) for path in left_beside(target))
    assert "100%" in capsys.readouterr().err


def test_an_archives_checksum_is_checked(server, target):
    server.offer("/all.zip", checksum=f"md5:{hashlib.md5(b'another').hexdigest()}")
    with pytest.raises(UnavailableError, match="md5 checksum is not the makers'"):
        fetch("urdu")
    assert not target.exists()


def test_each_file_in_an_archive_is_checked(server, original, record, target):
    record(original / "Sad" / "SF2_F1_S01.wav")  # as long as before, but other samples
    server.files["/all.zip"] = zipped(original)
    with pytest.raises(UnavailableError, match="checksums differ: SF2_F1_S01"):
        fetch("urdu")
    assert left_beside(target) == []


@pytest.mark.parametrize(
    ("body", "cause"),
    [(b"\n<!DOCTYPE html>", "a web page"), (POINTER, "a Git LFS pointer"), (b"PK", "sound zip")],
)
def test_something_else_in_place_of_the_archive_is_named_and_not_kept(server, target, body, cause):
    server.files["/all.zip"] = body
    with pytest.raises(UnavailableError, match=f"all.zip: it .*{cause}"):
        fetch("urdu")
    assert left_beside(target) == []


def test_an_archive_cannot_write_outside_its_folder(server, original, tmp_path, target):
    outside = {"../../stray.txt": "x", str(tmp_path / "stray.txt"): "x"}
    server.files["/all.zip"] = zipped(original, **outside)
    fetch("urdu")
    assert {path.is_relative_to(target) for path in tmp_path.rglob("stray.txt")} == {True}


def test_a_broken_connection_leaves_no_copy_and_the_next_run_resumes(server, target):
    server.offer("/{id}.wav")
    server.troubles = chain([None] * 3, repeat("hang up"))
    with pytest.raises(UnavailableError):
        fetch("urdu")
    assert not target.exists()
    server.troubles, server.asked = iter([]), []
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
    monkeypatch.setattr(transfer, "TIMEOUT", (1, 0.1))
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
    def both_have_found_no_copy():
        while len(list(tmp_path.glob("began-*"))) < 2 and all(p.poll() is None for p in processes):
            time.sleep(0.01)

    server.before_answer = both_have_found_no_copy
    code = f"""
import dataclasses, os, pathlib
from emohelp.corpora import CORPORA, catalogue, copies, load
copies.announce = lambda names: pathlib.Path({str(tmp_path)!r}, f"began-{{os.getpid()}}").touch()
catalogue.MANIFESTS = pathlib.Path({str(tmp_path)!r})
CORPORA["urdu"] = dataclasses.replace(CORPORA["urdu"], downloads={CORPORA["urdu"].downloads!r})
assert len(load("urdu")) == 6
"""
    processes = [subprocess.Popen([sys.executable, "-c", code]) for _ in range(2)]
    assert [process.wait(90) for process in processes] == [0, 0]
    assert server.asked == ["/all.zip"]
    assert all(path.is_relative_to(target) for path in left_beside(target))


def test_a_throttling_host_is_waited_for_as_it_asks(server, waits):
    dated = {"Retry-After": formatdate(time.time() + 300, usegmt=True)}
    server.troubles = iter([(429, {"Retry-After": 61}), (503, {}), "hang up", (429, dated)])
    assert len(load("urdu")) == 6
    assert waits[:3] == [61, 4, 8] and 200 < waits[3] <= 300
    assert all(headers["User-Agent"].startswith("emohelp/") for headers in server.headers)


@pytest.mark.parametrize(
    ("trouble", "cause", "slept"),
    [
        ((503, {}), "503", [2, 4, 8, 16, 32]),
        ((429, {"Retry-After": 7200}), "try again in 120 minutes", []),
        ((403, {}), "403", []),
        ("hang up", "the connection failed", [2]),
    ],
)
def test_a_host_that_never_recovers_is_given_up_on(server, waits, trouble, cause, slept):
    server.troubles = repeat(trouble)
    with pytest.raises(UnavailableError, match=cause):
        load("urdu")
    assert waits == slept


def test_a_large_file_goes_on_from_where_it_broke_off(server, target):
    server.troubles = chain(["cut"], repeat((403, {})))
    with pytest.raises(UnavailableError):
        fetch("urdu")
    server.troubles, server.headers = repeat("cut"), []
    download.download(CORPORA["urdu"], target)
    starts = [int(headers["Range"][6:-1]) for headers in server.headers]
    assert len(starts) > 3 and starts == sorted(set(starts)) and starts[0] > 0
    assert len(load("urdu")) == 6


def test_a_host_that_ignores_ranges_starts_again(server):
    server.ranges, server.troubles = False, iter(["cut", "cut"])
    assert len(load("urdu")) == 6
    assert len(server.asked) == 3


@pytest.mark.parametrize("trouble", [POINTER, b"<html>Quota</html>", b"RIFF", (403, {}), "hang up"])
def test_the_mirror_takes_over_and_a_spent_host_is_left_alone(server, mirror, trouble):
    server.offer("/{id}.wav", mirror=mirror.address + "/{id}.wav")
    server.troubles = chain([None] * 2, repeat(trouble))
    assert len(load("urdu")) == 6
    assert (len(set(server.asked)), len(mirror.asked)) == (3, 4)


def test_an_altered_archive_gives_way_to_the_mirrors(server, mirror, original, record):
    record(original / "Sad" / "SF2_F1_S01.wav")
    server.files["/all.zip"] = zipped(original)
    server.offer("/all.zip", mirror=mirror.address + "/all.zip")
    assert len(load("urdu")) == 6
    assert server.asked == mirror.asked == ["/all.zip"]


def test_a_recording_is_found_under_its_other_name(server, monkeypatch):
    server.offer("/{id}.wav")
    server.files["/odd.wav"] = server.files.pop("/SM1_F3_A03.wav")
    renamed = replace(CORPORA["urdu"], also_named={"SM1_F3_A03": "odd"})
    monkeypatch.setitem(CORPORA, "urdu", renamed)
    file = Path(load("urdu")["file"][5])
    odd = file.rename(file.with_name("odd.wav"))
    assert load("urdu")["file"][5] == str(odd)


def test_size_and_terms_are_said_once_and_before_any_request(server, capsys, tmp_path):
    shutil.copy(BUNDLE / "data_manifests" / "cremad.csv", tmp_path)
    announce(["urdu", "cremad", "emotale-en", "emotale-da", "ldc", "my.csv"])
    said = capsys.readouterr().err
    assert "about 606 MB in 1,069 files" in said
    assert "ODbL 1.0 and DbCL 1.0" in said and "Research use only" in said
    assert server.asked == []
    fetch("urdu")
    assert "Terms" not in capsys.readouterr().err


def test_a_download_announces_itself(server, capsys):
    said = []
    server.before_answer = lambda: said.append(capsys.readouterr().err)
    fetch("urdu")
    assert "about 88 MB in 1 file" in said[0] and "Research use only" in said[0]


def test_every_download_has_its_size():
    assert all(corpus.megabytes for corpus in CORPORA.values() if corpus.downloads)
