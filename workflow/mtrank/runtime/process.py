"""Setting up a process that runs nothing but mtrank."""

import atexit
import gc


def spare_the_collector() -> None:
    """Collect garbage seldom: mtrank builds millions of containers, and hardly a cycle."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)  # or Python would go through them all once more as it ends
