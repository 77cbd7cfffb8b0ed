"""From merged pull requests to Harbor task folders."""

from curator.swe.create.batch import create_tasks
from curator.swe.create.funnel import CandidateOutcome, Funnel
from curator.swe.create.options import Options

__all__ = ["CandidateOutcome", "Funnel", "Options", "create_tasks"]
