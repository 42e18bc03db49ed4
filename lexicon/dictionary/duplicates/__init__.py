"""Finding entries that are likely the same word, and merging them."""
