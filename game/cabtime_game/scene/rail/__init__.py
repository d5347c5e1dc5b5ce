"""Trains and their railway."""
