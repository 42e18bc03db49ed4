"""What contributors read, in their own languages."""
