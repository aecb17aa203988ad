"""The link between Snakemake and the stages."""
