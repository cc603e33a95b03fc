"""What a running process needs: settings, log-ins, the network, command sync, health pages and locks."""
