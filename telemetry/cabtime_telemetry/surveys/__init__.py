"""Questionnaires and theory quizzes: their files, their scores, and the answers that people give."""
