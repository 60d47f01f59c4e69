"""A local web page in which one person labels a whole audit."""
