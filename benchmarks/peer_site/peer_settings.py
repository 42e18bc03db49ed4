"""Label Studio's own settings, tuned as Kusanya is, and kept from contacting anything but its database."""

import gc
import socket
from typing import NoReturn


def refuse(host: object, *_: object, **__: object) -> NoReturn:
    raise SystemExit(f"Label Studio tried to reach {host}: find the setting that switches this off.")


# `peer.SWITCHES` turns off all that is known. This stops whatever another version might add.
socket.getaddrinfo = refuse
gc.set_threshold(100_000)

# Its settings read one another while they load, so this module must hold the base before the rest begins.
from core.settings.base import *  # noqa: E402, F403
from core.settings.base import BASE_DATA_DIR, RQ_QUEUES  # noqa: E402

# This edition uses no Redis, yet it pings localhost:6379 on starting, which may be someone else's.
for queue in RQ_QUEUES.values():
    queue["UNIX_SOCKET_PATH"] = f"{BASE_DATA_DIR}/no-redis"

from core.settings.label_studio import *  # noqa: E402, F403
from core.settings.label_studio import DATABASES  # noqa: E402

DATABASES["default"]["CONN_MAX_AGE"] = None
