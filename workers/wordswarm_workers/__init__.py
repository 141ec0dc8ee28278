"""The fleet: Celery workers that run slices, and the sending and sweeping around them."""
