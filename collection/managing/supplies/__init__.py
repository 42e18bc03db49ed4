"""Where prompts come from: typed lines, files, the project's records and the starter lists."""
