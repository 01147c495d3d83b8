"""``emohelp cache``."""

from argparse import ArgumentParser


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--clear", action="store_true", help="delete it; downloaded corpora stay")


def run(clear: bool) -> None:
    from emohelp import cache
    from emohelp.environment import cache_dir

    if clear:
        cache.clear()
    lines = [
        f"  {k}: {n} entries, {size / 1e6:.1f} MB" for k, (n, size) in cache.contents().items()
    ]
    print(cache_dir(), *lines or ["  nothing is kept of any recording"], sep="\n")
