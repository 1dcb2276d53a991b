"""One package for each notebook, holding its figures, predictions and exercises."""
