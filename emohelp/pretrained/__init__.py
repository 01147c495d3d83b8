"""Pretrained speech models. They need the optional ``encoder`` extra (torch, transformers)."""
