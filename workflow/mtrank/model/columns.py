"""The columns of leaderboard.tsv around those of the metrics."""

import re

LEADING = ("pair", "system", "autorank", "humeval", "rank_low", "rank_high", "human")
TRAILING = ("display_name", "constrained", "track", "organizer", "supported", "params_b")
HUMAN = ("human_place", "human_rank_low", "human_rank_high", "human_cluster", "human_hter")
TEAMS = ("set", "team", "place")
ESTIMATED = "estimated"  # the metrics whose scores come from a sample, where a task has any
OVERALL = ("set", "system", "place", "score", "rank_low", "rank_high", "pairs")


def is_usable_id(metric: str) -> bool:
    """Tell whether an id can name a metric's files, and its column here and in score tables."""
    taken = {*LEADING, *TRAILING, *HUMAN, *TEAMS, ESTIMATED, "segment", "metric", "score"}
    return metric not in taken and bool(re.fullmatch(r"[a-z0-9][a-z0-9.+_-]*", metric))
