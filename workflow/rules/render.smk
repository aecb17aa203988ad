rule render:
    """Write the site. The old one stays whole until the new one is ready."""
    input:
        ranking=rules.rank.output.ranking,
        collected=rules.collect.output,
        scores=rules.rank.input.scores,
    output:
        index=update(layout.INDEX),
        # After a failure Snakemake restores the old index, as a new file, and takes it for current.
        done=touch(layout.RENDERED),
    log:
        layout.LOGS / "render.log",
    conda:
        "../envs/mtrank.yaml"
    resources:
        job=pipeline.launcher(),
    shell:
        "{resources.job} render --log {log:q}"
