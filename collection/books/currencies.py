from collection.pay import policies
from collection.pay.models import Account
from collection.payouts.models import Method
from collection.tasks.models import Campaign


def in_use() -> list[str]:
    """The project's usual currency, then any others."""
    if (policy := policies.current()) is None:
        return []
    others = {*policy.floors, *Campaign.objects.exclude(currency="").values_list("currency", flat=True)}
    others.update(Account.objects.values_list("currency", flat=True).distinct())
    others.update(Method.objects.filter(offered=True).values_list("currency", flat=True))
    return [policy.currency, *sorted(others - {policy.currency})]
