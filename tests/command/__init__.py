"""Tests that drive the real binary as a user would. $GLEN names it."""
