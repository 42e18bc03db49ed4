from django import template

from collection.pay import money

register = template.Library()
register.filter("money", money.show)
register.filter("zip", lambda first, second: zip(first, second, strict=True))


@register.filter
def figure(amount: int, currency: str) -> str:
    """For a column whose currency is named elsewhere."""
    return money.show(amount, currency).removeprefix(currency).lstrip()
