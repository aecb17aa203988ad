"""The link between Snakemake and the stages."""

from mtrank.runtime.package import BUNDLE

SNAKEFILE = BUNDLE / "workflow/Snakefile"
