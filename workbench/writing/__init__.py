"""Normalising, language tags, fingerprints and word boundaries. No other folder takes text apart."""
