"""Makes Label Studio's tables and as many annotators as the first argument says, and writes their tokens."""

import sys
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command

django.setup()

from organizations.models import Organization  # noqa: E402
from users.models import User  # noqa: E402

assert not (
    settings.DEBUG or settings.COLLECT_ANALYTICS or settings.SENTRY_DSN or settings.LATEST_VERSION_CHECK
)
call_command("migrate", verbosity=0)
users = [User.objects.create_user(f"{n}@example.org", "unused") for n in range(int(sys.argv[1]))]
# A legacy token costs one look-up. The newer kind is a JWT, which must be verified as well.
team = Organization.create_organization(created_by=users[0], title="Team", legacy_api_tokens_enabled=True)
for user in users[1:]:
    team.add_user(user)
User.objects.update(active_organization=team)
Path("tokens").write_text("\n".join(user.auth_token.key for user in users))
