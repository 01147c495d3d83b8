"""Run the notebooks, keep their results, and build the book."""
