"""From studies' sections to pictures, the page and its folder."""
