rule collect:
    """Read and validate data/, and decide what each pair is ranked on."""
    input:
        layout.CONFIG,
    output:
        folder=directory(layout.COLLECTED),
        restart=touch(pipeline.restart),
    log:
        layout.LOGS / "collect.log",
    conda:
        "../envs/mtrank.yaml"
    resources:
        job=pipeline.launcher(),
    params:
        overrides=pipeline.overrides,
        fingerprint=pipeline.fingerprint,
    shell:
        "{resources.job} collect --overrides {params.overrides:q} --log {log:q}"
