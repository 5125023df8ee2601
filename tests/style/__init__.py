"""Holds the project's Glen source to `glen fmt`, and the compiler's includes to its stages."""
