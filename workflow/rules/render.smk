rule render:
    """Write the site. The old one stays whole until the new one is ready."""
    input:
        ranking=rules.rank.output.ranking,
        collected=rules.collect.output.folder,
        scores=rules.rank.input.scores,
    output:
        index=update(layout.INDEX),
        receipt=layout.RECEIPT,
    log:
        layout.LOGS / "render.log",
    conda:
        "../envs/mtrank.yaml"
    resources:
        job=pipeline.launcher(),
    params:
        fingerprint=pipeline.fingerprint,
    shell:
        "{resources.job} render --sign {params.fingerprint} --log {log:q}"
