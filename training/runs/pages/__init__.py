"""What a researcher sees: starting, previewing, watching and comparing runs."""
