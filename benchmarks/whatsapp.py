"""500 people answer 80 messages a second by WhatsApp for a minute, through a stand-in for the platform."""

import argparse

from benchmarks.harness import Figures, installation
from benchmarks.served import HOST, served
from tests.collection.whatsapp.graph_server import Graph

SLUG = "bench"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, choices=(20, 60), default=60, help="default: %(default)s")
    seconds, figures = parser.parse_args().seconds, Figures("whatsapp")
    with installation() as kusanya, Graph() as graph:
        kusanya.environment["WHATSAPP_API"] = graph.address
        kusanya.run("project", "create", SLUG, "--language", "wo", "--gloss-language", "en")
        with served(kusanya) as server:
            from benchmarks.chatting import measure
            from workbench.projects.models import Project
            from workbench.projects.scoping import within

            graph.webhook = f"http://{HOST}:{server.http.port}/w/{SLUG}/"
            with within(Project.objects.get(slug=SLUG).pk):
                measure(graph, seconds, figures)
    figures.end()


if __name__ == "__main__":
    main()
