"""The `fantan` command. Each subcommand imports only what it needs."""
