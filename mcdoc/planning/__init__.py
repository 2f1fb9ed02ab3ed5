"""Plan how many draws a simulation needs."""
