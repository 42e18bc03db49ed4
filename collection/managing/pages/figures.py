"""Progress, agreement and quality: of one campaign, or without a `pk` of them all."""

from django.http import HttpResponse

from collection.managing.figures import agreement, quality
from collection.managing.figures.progress import Progress
from collection.managing.pages import frame
from workbench.projects.middleware import ProjectRequest


def progress(request: ProjectRequest, pk: int | None = None) -> HttpResponse:
    standing = frame.standing(request, pk)
    return frame.tab(request, "progress", standing.campaign, progress=Progress(standing))


def agreeing(request: ProjectRequest, pk: int | None = None) -> HttpResponse:
    standing = frame.standing(request, pk)
    answers, votes = agreement.between_answers(standing), agreement.between_votes(standing)
    return frame.tab(
        request,
        "agreement",
        standing.campaign,
        recent=agreement.RECENT,
        answers=answers,
        votes=votes,
        answers_chart=agreement.chart("answers", "Pairs of answers that are the same", answers),
        votes_chart=agreement.chart("votes", "Votes that agree with the outcome", votes),
    )


def people(request: ProjectRequest, pk: int | None = None) -> HttpResponse:
    standing = frame.standing(request, pk)
    order = chosen if (chosen := request.GET.get("order", "")) in quality.ORDERS else "work"
    page = frame.paged(request, sorted(quality.by_person(standing), key=quality.ORDERS[order][1]))
    quality.time(page, standing)
    return frame.tab(
        request,
        "people",
        standing.campaign,
        page=page,
        order=order,
        orders={name: label for name, (label, _) in quality.ORDERS.items()},
        charts=[chart for chart in (quality.outcomes(page), quality.reliability(page)) if chart],
    )
