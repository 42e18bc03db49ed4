"""The pages where the dictionary is browsed and edited."""
