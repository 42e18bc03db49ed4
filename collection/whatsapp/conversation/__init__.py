"""What is said in a chat. It knows nothing of the platform but the shapes of its messages."""
