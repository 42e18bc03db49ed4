"""Invitations, PINs, and the keys that phones hold."""
