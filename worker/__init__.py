"""The Celery app. Its one task carries a job's id, and the job table says what to do."""
