"""The questions that a designer asks. Each returns a frame."""
