"""The syntax of messages: placeholders, tags, links, ICU and plural forms."""
