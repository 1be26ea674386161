"""Ask providers for many replies: once each, within their limits and within a budget. Nothing here knows of MQM."""
