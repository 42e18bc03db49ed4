"""The forms that open a campaign, add to it, change it and decide on its answers."""
