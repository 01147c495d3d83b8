"""From recordings to cached features: what every extractor shares."""
