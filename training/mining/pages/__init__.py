"""The pages of proposed words, mined pairs and alignments."""
