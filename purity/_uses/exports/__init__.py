"""Lists of pure methods, each in the form that another tool reads."""
