"""Handing money over: where it goes, batches, providers' files and their results."""
