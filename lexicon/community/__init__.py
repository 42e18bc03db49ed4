"""The dictionary outside the workbench: a read-only site, and an API for scripts."""
