"""Suites, rewards and episodes from Python. The `misshape` program does all the work."""

from ._program import Error, generate
from ._suite import Episode, Suite

__all__ = ["Episode", "Error", "Suite", "generate"]
