"""Metrics that compare words and characters with a reference."""
