"""What a run has to teach: the game, the printed report and the instructor's pages all show this."""
