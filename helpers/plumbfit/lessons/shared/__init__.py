"""What several lessons draw alike. Lessons import from here, and never from each other."""
