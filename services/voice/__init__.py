"""Table talk: text chat, and signalling for voice calls."""
