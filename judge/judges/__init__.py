"""Who judges: prompts, replies, providers, prices and the keyless rules."""
