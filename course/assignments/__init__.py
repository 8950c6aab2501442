"""The course kit: ``python -m assignments --help``, and docs/teaching.md."""
