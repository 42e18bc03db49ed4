"""Telling a language's text from its neighbours' and from rubbish, by what its accepted text is like."""
