"""A private page for each team."""
