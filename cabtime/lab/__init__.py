"""Test rigs. Each measures its figures on the models that the game drives."""
