"""The course's quizzes and exam: see docs/quizzes.md."""
