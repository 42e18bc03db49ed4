"""What a researcher can learn before training: samples of the data, and how base models read it."""
