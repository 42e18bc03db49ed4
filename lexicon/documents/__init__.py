"""An entry as plain data: its parts, and how two versions are compared, merged and filtered."""
