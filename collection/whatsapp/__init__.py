"""The WhatsApp channel: its webhook, its outbox, and the conversation between them."""
