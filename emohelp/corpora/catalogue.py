"""What ``data_manifests/`` says about each corpus, with no audio present."""

import tomllib
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from types import ModuleType

import pandas as pd

from emohelp.environment import BUNDLE
from emohelp.errors import InputError

MANIFESTS = BUNDLE / "data_manifests"


@dataclass(frozen=True)
class Download:
    """A file to download, from any of its addresses."""

    name: str
    urls: list[str]
    checksum: str
    """Such as ``md5:bc69...``, or empty."""


@dataclass(frozen=True)
class Corpus:
    """The facts about a corpus, as written in ``data_manifests/<family>.toml``."""

    name: str
    family: str
    """Names the reader and the table, and qualifies the speakers: ``emotale`` for both halves."""
    folder: str
    """The folder that a copy is looked for in."""
    title: str
    label: str
    """The short name on the book's pages."""
    language: str
    source: str
    licence: str
    citation: str
    has_audio: bool
    has_text: bool
    acted: bool
    part: str = ""
    """Keeps only the table's rows with this ``part``."""
    classes: list[str] = field(default_factory=list)
    """Listed only for a corpus that has no table."""
    also_named: dict[str, str] = field(default_factory=dict)
    """An id, and the other stem under which copies hold its recording."""
    downloads: list[dict[str, str]] = field(default_factory=list)
    """Each a ``url``, with a ``mirror`` and a ``checksum`` where known. ``{id}`` is every recording."""
    megabytes: float = 0
    """The size of the download, or of its contents where only that is known."""

    @property
    def reader(self) -> ModuleType:
        return import_module(f"emohelp.corpora.readers.{self.family}")

    @property
    def table_path(self) -> Path:
        return MANIFESTS / f"{self.family}.csv"

    def facts(self) -> pd.DataFrame | None:
        """The committed table, if the corpus has one."""
        if not self.table_path.exists():
            return None
        table = pd.read_csv(self.table_path, dtype=str, keep_default_na=False)
        if self.part:
            table = table[table["part"] == self.part].reset_index(drop=True)
        for column in table.columns.intersection(["seconds", "listeners"]):
            table[column] = pd.to_numeric(table[column]).astype(float)
        return table

    def files_to_download(self) -> list[Download]:
        """``downloads``, with every ``{id}`` written out."""
        files, facts = [], self.facts()
        for entry in self.downloads:
            urls = [entry[key] for key in ("url", "mirror") if key in entry]
            name = urls[0].rpartition("/")[2]
            if "{id}" not in name or facts is None:
                files.append(Download(name, urls, entry.get("checksum", "")))
                continue
            for stem, digest in zip(facts["id"], facts["sha256"], strict=True):
                stems = dict.fromkeys([stem, self.also_named.get(stem, stem)])
                addresses = [url.format(id=each) for url in urls for each in stems]
                files.append(Download(name.format(id=stem), addresses, f"sha256:{digest}"))
        return files


def _read_catalogue() -> dict[str, Corpus]:
    corpora = {}
    for path in sorted(MANIFESTS.glob("*.toml")):
        shared = tomllib.loads(path.read_text(encoding="utf-8"))
        for name, own in shared.pop("corpora", {path.stem: {}}).items():
            corpora[name] = Corpus(name=name, family=path.stem, **{"folder": name} | shared | own)
    return corpora


CORPORA = _read_catalogue()


def lookup(name: str) -> Corpus:
    if name not in CORPORA:
        raise InputError(f"unknown corpus {name!r}; choose from {', '.join(CORPORA)}")
    return CORPORA[name]
