"""Jobs beside the pipeline, which may use any stage."""
