"""Fuzzers: whatever it is given, the compiler answers."""
