"""The labs' predictions and exercises. Their figures are built in the notebooks' own cells."""

from plumbfit.lessons.labs import exercises, predictions

__all__ = ["exercises", "predictions"]
