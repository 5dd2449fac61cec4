# Communicators.
