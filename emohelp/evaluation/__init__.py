"""Folds, protocols, scores, intervals and paired tests: one path for every system."""
