"""The learned scorer for verdicts that use no sentiment word, such as "the soup was mostly water"."""
