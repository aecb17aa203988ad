from mtrank.files import layout
from mtrank.metrics.base import Family
from mtrank.workflow import reports
from mtrank.workflow.pipeline import Pipeline

pipeline = Pipeline(workflow, config)
