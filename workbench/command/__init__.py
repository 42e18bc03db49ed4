"""The `kusanya` command, and the subcommands that run the installation itself."""
