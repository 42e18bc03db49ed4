"""How an accepted answer enters the dictionary, the texts or the grammar."""
