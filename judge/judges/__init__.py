"""Who says what is wrong in a window: a model under a method, the rules, or a function of the user's."""
