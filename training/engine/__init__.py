"""Trains and serves adapters in a process of its own: an order file in, JSON lines out."""
