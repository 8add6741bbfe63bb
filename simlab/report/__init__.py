"""From tables to sentences, charts and the page. Nothing here plays a fight itself."""
