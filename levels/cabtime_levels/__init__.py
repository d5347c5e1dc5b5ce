"""What is asked and how it is judged: levels, rubrics, the referee and the built-in drivers."""
