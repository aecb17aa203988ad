rule rank:
    """Combine the scores into AutoRank, and select systems for human evaluation."""
    input:
        manifests=pipeline.manifests("rank"),
        collected=rules.collect.output.folder,
        scores=pipeline.scores(checkpoints),
    output:
        ranking=layout.RANKING,
        leaderboard=layout.LEADERBOARD,
        overall=layout.OVERALL,
        problems=layout.PROBLEMS,
        receipt=layout.receipt("rank"),
    log:
        layout.LOGS / "rank.log",
    localrule: True
    conda:
        "../envs/mtrank.yaml"
    resources:
        job=pipeline.launcher,
    shell:
        "{resources.job} rank --log {log:q} --scores {input.scores:q}"
