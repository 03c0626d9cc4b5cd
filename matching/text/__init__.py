"""From scraped text to tagged tokens."""
