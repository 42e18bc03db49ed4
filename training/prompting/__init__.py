"""Prompts from glosses, examples and grammar, and the servers that answer them."""
