"""Train a system, keep it in a file, and apply it to new recordings."""
