"""How each service takes a request, and what its answer means. Nothing here knows of MQM."""
