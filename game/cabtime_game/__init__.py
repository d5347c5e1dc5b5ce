"""What a player sees, hears and touches."""
