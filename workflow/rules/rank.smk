rule rank:
    """Combine the scores into AutoRank, and select systems for human evaluation."""
    input:
        collected=rules.collect.output.folder,
        scores=[layout.SCORES / metric for metric in pipeline.metrics],
    output:
        ranking=layout.RANKING,
        leaderboard=layout.LEADERBOARD,
        problems=layout.PROBLEMS,
    log:
        layout.LOGS / "rank.log",
    conda:
        "../envs/mtrank.yaml"
    resources:
        job=pipeline.launcher(),
    shell:
        "{resources.job} rank --log {log:q}"
