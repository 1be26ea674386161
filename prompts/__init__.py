"""Prompt templates, installed as `judge.prompts`."""
