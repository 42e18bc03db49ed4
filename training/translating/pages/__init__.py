"""The Translate page, and the pages of files and of models."""
