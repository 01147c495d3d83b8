"""Timings beside the peers, in one run: ``make bench``. No test asserts any of them."""
