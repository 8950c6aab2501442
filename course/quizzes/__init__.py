"""The course's quizzes and exam: see docs/materials.md."""
