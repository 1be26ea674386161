"""Ask a provider for many replies: once each, within its limits and within a budget."""
