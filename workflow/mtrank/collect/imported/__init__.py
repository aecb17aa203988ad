"""Scores from data/scores/, read and matched with the test set."""
