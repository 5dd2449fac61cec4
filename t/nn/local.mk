# The other neural-network operations.
