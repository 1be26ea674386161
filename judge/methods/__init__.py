"""What we ask a model, and what its reply means."""
