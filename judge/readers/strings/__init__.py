"""A product's strings: one file a locale, paired with the source by key."""
