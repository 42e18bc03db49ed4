"""Matching words and sentences across two languages."""
