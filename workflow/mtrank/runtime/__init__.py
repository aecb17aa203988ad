"""This computer and process: cores, GPUs, packages and progress bars."""
