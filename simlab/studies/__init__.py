"""One designer's question a file. Each answer is a tidy DataFrame with 95% intervals."""
