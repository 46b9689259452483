"""From a raw article to sentences, words and terms."""
