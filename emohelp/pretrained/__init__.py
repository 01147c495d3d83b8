"""Pretrained speech models. Whisper small needs no extra; the others need ``encoder``."""
