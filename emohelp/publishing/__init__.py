"""Execute the notebooks with papermill and build their pages. Only ``emohelp book`` imports it."""

from emohelp.environment import require_extra

require_extra("book")

from emohelp.publishing.book import build_book  # noqa: E402

__all__ = ["build_book"]
