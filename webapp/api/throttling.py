from django.conf import settings
from rest_framework.throttling import UserRateThrottle


class AccountRate(UserRateThrottle):
    """Each server process counts in its own memory, so the API does not depend on the broker being up."""

    def get_rate(self) -> str:
        return f"{settings.TENIOHA_API_RATE}/minute"
