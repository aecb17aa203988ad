"""Readers of test sets and submissions: line-aligned text, JSON Lines and XML."""
