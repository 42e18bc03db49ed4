"""What a run needs wherever it trains, on the server or from a bundle. Pure."""
