"""A stress test: a threaded program does the same in every run."""
