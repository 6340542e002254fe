"""The compiler's command line and settings."""
