"""The sections and bullets of a long document, such as a bill, as a tree."""
