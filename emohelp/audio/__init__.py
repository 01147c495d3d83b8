"""From a file or an array to checked, mono, float32 speech at 16 kHz."""

RATE = 16_000
