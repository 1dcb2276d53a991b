"""All code that depends on a front end: the widgets, their scripts, and the host workarounds."""
