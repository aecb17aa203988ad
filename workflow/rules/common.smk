from mtrank.files import layout
from mtrank.metrics.base import Family
from mtrank.workflow.pipeline import Pipeline

pipeline = Pipeline.load(workflow)
