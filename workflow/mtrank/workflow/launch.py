"""Starts a job under any interpreter, with this copy of mtrank and none of its neighbours."""

import importlib.util
import sys
from pathlib import Path

if __name__ == "__main__":
    spec = importlib.util.spec_from_file_location(
        "mtrank", Path(__file__).parents[1] / "__init__.py"
    )
    assert spec is not None and spec.loader is not None  # noqa: PT018
    sys.modules["mtrank"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["mtrank"])

    from mtrank.workflow.jobs import main

    sys.exit(main())
