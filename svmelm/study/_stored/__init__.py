"""The book's own study: its plan, one way to run and resume it, and its tables."""
