"""Kalinli's auditory attention model: cochlea, feature maps, gist and syllables."""
