"""Classifiers and projections that know nothing of speech."""
