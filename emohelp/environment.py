"""Everything that emohelp learns from the machine: folders, switches and installed extras."""

import os
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

from emohelp.errors import InputError, UnavailableError

PACKAGE = Path(__file__).parent
# A wheel carries the book, notebooks and manifests inside the package; a checkout, beside it.
IN_CHECKOUT = not (PACKAGE / "_bundle").is_dir()
BUNDLE = PACKAGE.parent if IN_CHECKOUT else PACKAGE / "_bundle"
EXTRAS = {
    "book": "jupyter_book",
    "compare": "opensmile",
    "encoder": "transformers",
    "dask": "distributed",
}


def cache_dir() -> Path:
    """Where downloads and features are kept: ``EMOHELP_CACHE``, or the user's cache."""
    return Path(os.environ.get("EMOHELP_CACHE") or user_cache_path("emohelp")).absolute()


def data_dirs() -> list[Path]:
    """Folders that may hold corpora, in the order searched. Downloads go to the last."""
    listed = os.environ.get("EMOHELP_DATA", "").split(os.pathsep)
    return [*(Path(folder).absolute() for folder in listed if folder), cache_dir() / "corpora"]


def core_count() -> int:
    """``EMOHELP_JOBS``, or -1, which joblib reads as every core."""
    given = os.environ.get("EMOHELP_JOBS", "")
    if given and not (given.isdecimal() and int(given) > 0):
        raise InputError(f"invalid EMOHELP_JOBS {given!r}; give a number of cores, or unset it")
    return int(given or -1)


def core_limits(cores: int) -> dict[str, str]:
    """The variables that keep a new process to its share. BLAS crawls if it has to wait for cores."""
    return dict.fromkeys(("EMOHELP_JOBS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), str(cores))


def is_offline() -> bool:
    """Whether ``EMOHELP_OFFLINE=1`` forbids downloading corpora."""
    return os.environ.get("EMOHELP_OFFLINE") == "1"


def is_demo() -> bool:
    """Whether ``EMOHELP_DEMO=1`` swaps every corpus for a synthetic one."""
    return os.environ.get("EMOHELP_DEMO") == "1"


def require_extra(extra: str) -> None:
    """Raise unless an optional extra is installed and not switched off by ``EMOHELP_WITHOUT``."""
    name = f"the '{extra}' {'extra' if extra in EXTRAS else 'encoder'}"
    if extra in os.environ.get("EMOHELP_WITHOUT", "").split(","):
        raise UnavailableError(f"{name} is switched off by EMOHELP_WITHOUT", name)
    if extra in EXTRAS and find_spec(EXTRAS[extra]) is None:
        raise UnavailableError(
            f"{name} is not installed; in the checkout, run: pip install '.[{extra}]'", name
        )
