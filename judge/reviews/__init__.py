"""A person's decisions, and how they and the errors follow a text into its next delivery."""
