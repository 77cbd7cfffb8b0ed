"""The chat workspace that an agent acts in: in memory, or on Mattermost."""
