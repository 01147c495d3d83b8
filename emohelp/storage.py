"""Write and read files safely while other threads and processes do."""

import io
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

# numpy parses headers with ``ast``, which in Python 3.11 raises if two threads are in it at once.
_PARSING = threading.Lock()


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path, which takes the place of ``path`` if the block succeeds.

    A reader thus finds the old file or the new one, never a part.
    """
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def read_arrays(path: Path) -> dict[str, np.ndarray]:
    """The arrays of one of our own ``.npz`` files, whose CRCs are checked on the way."""
    content = io.BytesIO(path.read_bytes())
    with _PARSING, np.load(content) as stored:
        return dict(stored)
