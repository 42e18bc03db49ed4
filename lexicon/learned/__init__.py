"""What is learnt from the records as they change: the present glosser."""
