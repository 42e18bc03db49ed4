"""What the charts show, as plain data."""
