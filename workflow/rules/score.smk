rule preflight:
    """Check packages, keys, licences and the budget, before anything is scored."""
    input:
        rules.collect.output.folder,
    output:
        layout.ALLOWANCES,
    log:
        layout.LOGS / "preflight.log",
    conda:
        "../envs/mtrank.yaml"
    resources:
        job=pipeline.launcher(),
    params:
        signatures=list(pipeline.signatures.values()),
        conda="--conda" if pipeline.uses_conda else "",
    shell:
        "{resources.job} preflight {params.conda} --log {log:q}"


rule score_reference:
    """Score every pair with one metric."""
    input:
        rules.collect.output.folder,
        pipeline.clearance,
        pipeline.parts,
    output:
        directory(layout.SCORES / "{metric}"),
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
    params:
        signature=pipeline.signature,
    shell:
        "{resources.job} score {wildcards.metric:q} --threads {threads} --log {log:q}"


use rule score_reference as score_qe with:
    wildcard_constraints:
        metric=pipeline.metric_pattern(Family.QE),


use rule score_reference as score_judge with:
    wildcard_constraints:
        metric=pipeline.metric_pattern(Family.JUDGE),


rule score_part:
    """Fill the cache with one share of a trained metric's segments, on a GPU of its own."""
    input:
        rules.collect.output.folder,
        rules.preflight.output,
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
        "{resources.job} score {wildcards.metric:q} --part {wildcards.part} --parts {params.parts}"
        " --threads {threads} --log {log:q}"
