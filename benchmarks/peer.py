"""Label Studio, in an environment of its own, on Kusanya's PostgreSQL and served as Kusanya is."""

import json
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from importlib.metadata import version
from itertools import count
from pathlib import Path

import psycopg

from benchmarks import environments, load, sentences
from benchmarks.served import free_port
from workbench.command import processes
from workbench.runtime import locks, ports
from workbench.runtime.home import Home
from workbench.runtime.postgres import Postgres
from workbench.runtime.supervisor import supervised

VERSION = "1.23.2"
DATABASE = "label_studio"
SITE = Path(__file__).resolve().parent / "peer_site"
SWITCHES = {
    "COLLECT_ANALYTICS": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
    "DEBUG": "false",
    "LOG_LEVEL": "ERROR",
}
FORM = '<View><Text name="prompt" value="$text"/><TextArea name="answer" toName="prompt"/></View>'


def installed() -> Path:
    wanted = [f"label-studio=={VERSION}", f"granian=={version('granian')}"]
    return environments.installed(f"label-studio-{VERSION}", wanted)


class LabelStudio:
    def __init__(self, port: int, pid: int, tokens: Sequence[str], database: psycopg.Connection) -> None:
        self.port, self.pid, self.database = port, pid, database
        self.keys = [f"Token {token}" for token in tokens]
        self.numbers, self.acknowledged = count(), list[tuple[int, str]]()
        project = {"title": "Benchmark", "label_config": FORM}
        self.project = load.ask(port, load.post("/api/projects/", self.keys[0], project))[0]["id"]

    def requests(self, each: int) -> list[list[load.Request]]:
        """For each client, an annotation of each of so many tasks, which are made now."""
        return [[self._annotation(key, task) for task in self._tasks(each)] for key in self.keys]

    def _tasks(self, many: int) -> list[int]:
        tasks = [{"text": sentences.prompt(next(self.numbers))} for _ in range(many)]
        path = f"/api/projects/{self.project}/import?return_task_ids=true"
        return load.ask(self.port, load.post(path, self.keys[0], tasks))[0]["task_ids"]

    def _annotation(self, key: str, task: int) -> load.Request:
        value = {"text": [sentences.answer(task)]}
        result = {"from_name": "answer", "to_name": "prompt", "type": "textarea", "value": value}
        body = {"result": [result], "lead_time": sentences.SECONDS}
        return load.post(f"/api/tasks/{task}/annotations/", key, body)

    def acknowledge(self, reply: load.Reply) -> int:
        text = reply.request.body["result"][0]["value"]["text"][0]
        self.acknowledged.append((json.loads(reply.content)["task"], text))
        return 1

    def stored(self) -> Counter[tuple[int, str]]:
        return Counter(
            self.database.execute("SELECT task_id, result #>> '{0,value,text,0}' FROM task_completion")
        )


@contextmanager
def served(environment: Path, home: Home, clients: int) -> Iterator[LabelStudio]:
    with psycopg.connect(Postgres(home).conninfo, autocommit=True) as kusanya:
        kusanya.execute(f"CREATE DATABASE {DATABASE}")
    with (
        tempfile.TemporaryDirectory(prefix="kusanya-peer-") as folder,
        chdir(folder),
        psycopg.connect(Postgres(home).conninfo, dbname=DATABASE, autocommit=True) as database,
    ):
        python, port = _python(environment, home, folder), free_port()
        print("Making Label Studio's tables", file=sys.stderr)
        environments.run(*python, "-m", "peer_setup", str(clients))
        with supervised({"peer": [*python, *processes.serving("core.wsgi:application", port)]}) as children:
            if not locks.wait_until(lambda: ports.answers(port), 120):
                sys.exit("Label Studio did not start: see its messages above.")
            yield LabelStudio(
                port, children["peer"].process.pid, Path("tokens").read_text().split(), database
            )


def _python(environment: Path, home: Home, folder: str) -> list[str]:
    """It inherits no variable, since one named LABEL_STUDIO_… would outrank a switch."""
    package = next(environment.glob("lib/*/site-packages/label_studio"))
    variables = SWITCHES | {
        "PATH": os.defpath,
        "HOME": folder,
        "SECRET_KEY": "known only to this benchmark",
        "PYTHONWARNINGS": "ignore",
        "BASE_DATA_DIR": folder,
        "PYTHONPATH": f"{SITE}{os.pathsep}{package}",
        "DJANGO_SETTINGS_MODULE": "peer_settings",
        "DJANGO_DB": "postgresql",
        "POSTGRE_NAME": DATABASE,
        **{f"POSTGRE_{name}": home.database[name] for name in ("HOST", "PORT", "USER")},
    }
    return [
        "env",
        "-i",
        *(f"{name}={value}" for name, value in variables.items()),
        f"{environment}/bin/python",
    ]
