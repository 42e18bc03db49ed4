"""Money and the ledger. It knows accounts and keys, not tasks."""
