rule render:
    """Write the site. The old one stays whole until the new one is ready."""
    input:
        manifests=pipeline.manifests("render"),
        ranking=rules.rank.output.ranking,
        collected=rules.collect.output.folder,
        scores=pipeline.scores(checkpoints),
    output:
        index=update(layout.INDEX),
        tables=[
            update(layout.DOWNLOADS / f"leaderboard.{kind}") for kind in ("tsv", "xlsx", "json")
        ],
        aliases=[update(layout.ALIASES)] if pipeline.config.site.anonymous else [],
        summary=layout.SUMMARY,
        receipt=layout.receipt("render"),
    log:
        layout.LOGS / "render.log",
    localrule: True
    conda:
        "../envs/mtrank.yaml"
    resources:
        job=pipeline.launcher,
    shell:
        "{resources.job} render --log {log:q}"
