"""The predicate-argument graph of Ouchi et al. 2015, and its search. Two systems score it, each in its own way."""
