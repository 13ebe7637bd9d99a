"""Tells other programs what happens: by a stream that resumes, and by webhooks."""
