"""The channel of the contributor app: its API, uploads, and outboxes carried as files."""
