"""A campaign's pay, and the work whose pay waits for a person."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse

from collection.books.views import paying
from collection.managing import wording
from collection.managing.figures import hourly
from collection.managing.figures.spending import Spending
from collection.managing.forms.paying import OfferRatesForm, RatesForm
from collection.managing.pages import frame
from collection.managing.standing import ANSWERS, Standing
from collection.tasks import deciding, earning, eligible, offers, rates
from collection.tasks.flags import Flag
from collection.tasks.models import Contribution, Prompt
from workbench.errors import Refusal
from workbench.projects.gate import Gate
from workbench.projects.middleware import ProjectRequest
from workbench.projects.models import Purpose
from workbench.projects.pages import number
from workbench.projects.roles import Permission

HELD_PAGE = 100


def tab(request: ProjectRequest, pk: int) -> HttpResponse:
    policy, campaign = paying(request, Permission.COORDINATE), frame.campaign(request, pk)
    if not campaign.currency:
        return frame.tab(request, "pay", campaign)
    standing, floor = Standing(request.person, campaign), policy.floors.get(campaign.currency, 0)
    sides = [
        ("Contributing", campaign.rate, campaign.unit, False),
        ("Reviewing", campaign.review_rate, campaign.review_unit, True),
    ]
    work = [
        {
            "name": name,
            "rate": rate,
            "counted": wording.counted(campaign.kind, unit, review=review),
            "most": 0 if review or rates.is_fixed(campaign.kind, unit) else campaign.most,
            "hourly": hourly.measure(standing, campaign, floor, review=review) if rate else None,
        }
        for name, rate, unit, review in sides
    ]
    return frame.tab(
        request,
        "pay",
        campaign,
        spending=Spending(standing, campaign),
        work=work,
        floor=floor,
        policy=policy,
        method=hourly.METHOD,
        fewest=hourly.FEWEST_TASKS,
    )


def change(request: ProjectRequest, pk: int) -> HttpResponse:
    paying(request, Permission.COORDINATE)
    form = RatesForm(request, frame.campaign(request, pk))
    return frame.form(request, form, reverse("campaign-pay", args=[pk]))


def for_offers(request: ProjectRequest) -> HttpResponse:
    paying(request, Permission.COORDINATE)
    possible = {f"{c.kind} {c.writing_system_id} {c.prompt_language_id}": c for c in offers.possible()}
    if chosen := possible.get(request.GET.get("for", "")):
        return frame.form(request, OfferRatesForm(request, chosen), request.path)
    rows = [(key, c, wording.counted(c.kind, c.unit, review=False)) for key, c in possible.items()]
    return render(request, "managing/offers.html", {"rows": rows})


def held(request: ProjectRequest) -> HttpResponse:
    paying(request, Permission.ACCOUNT)
    reader, fault = request.person, ""
    if request.method == "POST":
        try:
            _release(request)
        except Refusal as refusal:
            fault = str(refusal)
        else:
            asked = request.GET.copy()
            asked.pop("all", None)
            return redirect(reverse("held-work", query=asked))
    rows = earning.held().select_related(*deciding.WITH_TASK).order_by("pk")
    if author := number(request.GET.get("person")):
        rows = rows.filter(author=author)
    page = Paginator(rows, HELD_PAGE).get_page(request.GET.get("page"))
    gate = Gate(reader, Purpose.SHOW)
    prompts: dict[int, Prompt] = {}
    for campaign in {row.campaign for row in page}:
        prompts |= eligible.showable(campaign, gate).in_bulk([row.assignment.prompt_id for row in page])

    def shown(row: Contribution) -> dict[str, object]:
        stands = deciding.stands(row, gate)
        return {
            "row": row,
            "stands": stands,
            "prompt": prompts.get(row.assignment.prompt_id) if stands else None,
            "said": wording.said(row, None) if stands and row.status in ANSWERS else [],
            "why": [Flag(flag).label for flag in row.flags] or ["Nobody asked for it"],
            "own": reader.pk in (row.author_id, row.scribe_id),
            "opens": stands and row.status in ANSWERS and reader.can(Permission.COORDINATE),
        }

    context = {"page": page, "rows": [shown(row) for row in page], "fault": fault}
    return render(request, "managing/held.html", context, status=400 if fault else 200)


def _release(request: ProjectRequest) -> None:
    choice, ticked = request.POST.get("choice"), [number(pk) for pk in request.POST.getlist("work")]
    if not ticked or choice not in ("pay", "decline"):
        raise Refusal("Tick the work first, then pay or decline it.")
    count = earning.release(ticked, pay=choice == "pay", by=request.person)
    messages.success(
        request, f"{'Paid' if choice == 'pay' else 'Declined'} {count:,} task{pluralize(count)}."
    )
