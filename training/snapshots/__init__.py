"""Frozen, hashed data sets: all that the engine ever trains on."""
