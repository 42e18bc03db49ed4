"""The private services and the folder they live in. Imports no Django."""
