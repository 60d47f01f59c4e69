"""An audit with a person as the oracle, kept in a folder so that it can stop and resume at any moment."""
