"""The review page, on which people settle the uncertain listings and check a sample of the matches."""
