rule collect:
    """Read and validate data/, and decide what each board is ranked on."""
    input:
        manifests=pipeline.manifests("collect"),
        data=pipeline.data,
    output:
        folder=directory(layout.COLLECTED),
        receipt=layout.receipt("collect"),
    log:
        layout.LOGS / "collect.log",
    localrule: True
    conda:
        "../envs/mtrank.yaml"
    resources:
        job=pipeline.launcher,
    shell:
        "{resources.job} collect --log {log:q}"
