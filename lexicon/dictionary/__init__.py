"""The dictionary: entries and their senses."""
