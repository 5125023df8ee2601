"""A property test: no program that compiles can write or free frozen data."""
