"""Getting themes from a language model: through its API, or through prompts and replies that are pasted."""
