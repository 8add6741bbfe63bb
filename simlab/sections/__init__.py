"""What a study's section of a report is made of: sentences, charts and tables. Nothing here plays a fight."""
