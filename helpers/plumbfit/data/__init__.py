"""The shared examples, the shipped data sets and the reader for a student's own table."""
