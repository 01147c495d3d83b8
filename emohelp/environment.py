"""Everything that emohelp learns from the machine: folders, switches and installed extras."""

import os
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

from emohelp.errors import UnavailableError

PACKAGE = Path(__file__).parent
# A wheel carries the book, notebooks and manifests inside the package; a checkout, beside it.
IN_CHECKOUT = not (PACKAGE / "_bundle").is_dir()
BUNDLE = PACKAGE.parent if IN_CHECKOUT else PACKAGE / "_bundle"
EXTRAS = {"compare": "opensmile", "encoder": "transformers", "dask": "distributed"}


def cache_dir() -> Path:
    """Where downloads and features are kept: ``EMOHELP_CACHE``, or the user's cache."""
    return Path(os.environ.get("EMOHELP_CACHE") or user_cache_path("emohelp")).absolute()


def data_dirs() -> list[Path]:
    """Folders that may hold corpora, in the order searched. Downloads go to the last."""
    listed = os.environ.get("EMOHELP_DATA", "").split(os.pathsep)
    return [*(Path(folder).absolute() for folder in listed if folder), cache_dir() / "corpora"]


def is_offline() -> bool:
    """Whether ``EMOHELP_OFFLINE=1`` forbids downloading corpora."""
    return os.environ.get("EMOHELP_OFFLINE") == "1"


def is_demo() -> bool:
    """Whether ``EMOHELP_DEMO=1`` swaps every corpus for a synthetic one."""
    return os.environ.get("EMOHELP_DEMO") == "1"


def is_strict() -> bool:
    """Whether ``EMOHELP_STRICT=1`` forbids falling back on stored results."""
    return os.environ.get("EMOHELP_STRICT") == "1"


def require_extra(extra: str) -> None:
    """Raise unless an optional extra is installed and not switched off by ``EMOHELP_WITHOUT``."""
    name = f"the '{extra}' extra"
    if extra in os.environ.get("EMOHELP_WITHOUT", "").split(","):
        raise UnavailableError(f"{name} is switched off by EMOHELP_WITHOUT", name)
    if find_spec(EXTRAS[extra]) is None:
        raise UnavailableError(
            f"{name} is not installed; in the checkout, run: pip install '.[{extra}]'", name
        )
