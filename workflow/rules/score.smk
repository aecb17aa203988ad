checkpoint preflight:
    """List the metrics to compute, and check their packages, keys and budget."""
    input:
        manifests=pipeline.manifests("preflight"),
        collected=pipeline.after("preflight", layout.COLLECTED),
    output:
        allowances=layout.ALLOWANCES,
        receipt=layout.receipt("preflight"),
    log:
        layout.LOGS / "preflight.log",
    localrule: True
    conda:
        "../envs/mtrank.yaml"
    resources:
        job=pipeline.launcher,
    shell:
        "{resources.job} preflight --log {log:q}"


rule score_reference:
    """Score every board with one metric."""
    input:
        manifests=pipeline.manifests("score"),
        collected=pipeline.after("score", layout.COLLECTED, *pipeline.checks),
        parts=pipeline.parts,
    output:
        scores=directory(layout.SCORES / "{metric}"),
        receipt=layout.receipt("score/{metric}"),
    log:
        layout.LOGS / "score" / "{metric}.log",
    wildcard_constraints:
        metric=pipeline.metric_pattern(Family.REFERENCE),
    conda:
        pipeline.environment
    threads: pipeline.threads
    resources:
        job=pipeline.launcher,
        gpu=pipeline.gpus,
    shell:
        "{resources.job} score/{wildcards.metric:q} --threads {threads} --log {log:q}"


use rule score_reference as score_qe with:
    wildcard_constraints:
        metric=pipeline.metric_pattern(Family.QE),


use rule score_reference as score_judge with:
    wildcard_constraints:
        metric=pipeline.metric_pattern(Family.JUDGE),


rule score_part:
    """Fill the cache with one share of a metric's documents, on a GPU of its own."""
    input:
        manifests=pipeline.manifests("score"),
        collected=pipeline.after("score", layout.COLLECTED, *pipeline.checks),
    output:
        temp(touch(layout.PARTS / "{metric}.{part}")),
    log:
        layout.LOGS / "score" / "{metric}.{part}.log",
    wildcard_constraints:
        part=r"\d+",
    conda:
        pipeline.environment
    threads: pipeline.threads
    resources:
        job=pipeline.launcher,
        gpu=pipeline.gpus_of_part,
    params:
        parts=pipeline.part_count,
    shell:
        "{resources.job} score/{wildcards.metric:q} --part {wildcards.part} --parts {params.parts}"
        " --threads {threads} --log {log:q}"
