"""The book's own long runs: their plans, one way to resume them, and their stored tables."""

from svmelm.experiments._load import load_table

__all__ = ["load_table"]
