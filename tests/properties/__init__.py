"""Property tests of the library of kernels; tests/test_library.py runs them, and docs/development.md explains them."""
