"""Glossary drafts."""
