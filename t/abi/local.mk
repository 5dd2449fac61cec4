C_TESTS += t/abi/unknown.t
