"""Running notebooks, and converting the chapters from MyST to plain ones."""
