"""``python -m emohelp``."""

from emohelp.cli import main

raise SystemExit(main())
