"""Files in: one operation, reached from the page and from the command."""
