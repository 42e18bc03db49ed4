"""The pages of the grammar."""
