"""The books: statements, reports, adjustments, and checking the ledger against the work."""
