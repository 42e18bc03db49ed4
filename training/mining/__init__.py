"""Drawing new words, pairs and labels out of the text that a project has."""
