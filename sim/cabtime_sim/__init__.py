"""What happens: the machines and the world that they move in."""
