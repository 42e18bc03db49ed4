"""The fixed text of instruction examples. All of it is model-written."""
