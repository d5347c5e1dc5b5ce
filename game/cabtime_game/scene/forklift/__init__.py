"""The forklift and its yard."""
