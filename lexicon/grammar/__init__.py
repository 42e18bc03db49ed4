"""Notes on the grammar."""
