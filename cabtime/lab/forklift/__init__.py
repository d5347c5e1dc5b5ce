"""Test rigs for forklifts. Each drives the model that the game drives, by its ordinary controls."""
