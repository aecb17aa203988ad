"""Metrics that run a neural model: each declaration, its scorer, and one engine for all."""
