"""Other people's implementations, for tests and benchmarks to stand beside."""

import importlib.util
import logging
import sys
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch


@cache
def naplib_spectrogram():
    """naplib's auditory spectrogram with 10 ms frames. Its package does not import beside NumPy 2."""
    import hdf5storage  # noqa: F401  (first, so that patch.dict does not unload it)
    import scipy.signal  # noqa: F401

    root = Path(importlib.util.find_spec("naplib").origin).parent
    spec = importlib.util.spec_from_file_location("peer", root / "features/auditory_spectrogram.py")
    module = importlib.util.module_from_spec(spec)
    with patch.dict(sys.modules, naplib=SimpleNamespace(logger=logging.getLogger("naplib"))):
        spec.loader.exec_module(module)
    return lambda x: module.auditory_spectrogram(x, 16000, frame_len=10, tc=8, factor="linear")
