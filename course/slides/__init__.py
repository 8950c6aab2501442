"""The course's lectures, built from the Markdown files in lectures/."""
