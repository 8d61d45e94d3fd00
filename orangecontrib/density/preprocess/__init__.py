"""From a table as it comes to coordinates: type each column, transform it, weigh and reduce."""
