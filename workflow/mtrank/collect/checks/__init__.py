"""Checks of what well-formed submissions contain."""
