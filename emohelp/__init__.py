"""Emotion in speech: two papers reproduced, and tools for your own recordings."""
