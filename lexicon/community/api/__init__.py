"""The JSON API at /api/v1/. Only the URL table imports its routes, since django-ninja is slow to load."""
