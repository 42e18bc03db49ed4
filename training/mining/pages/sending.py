"""Opening the campaign in which speakers check proposals."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect

from collection.managing.forms.paying import PAY, PayFields
from collection.managing.forms.terms import FOLDED, TermsFields
from collection.managing.pages import frame
from collection.managing.pages.campaigns import plays_back
from collection.tasks.models import Campaign
from training.mining import proposals, searches, sending
from training.mining.pages.proposals import Section, picked, threshold
from training.mining.sending import Wanted
from workbench.errors import Refusal
from workbench.projects.middleware import ProjectRequest
from workbench.projects.pages import number
from workbench.projects.roles import Permission


class SendForm(TermsFields, PayFields):
    """Its `instance` is the search, what is wanted of it, and its `Section`."""

    button = "Open the campaign"
    layout = {"": f"name answers_wanted {PAY}", **FOLDED}

    def prepare(self) -> None:
        kind = self.instance[0].kind
        self.offer(sending.usual_terms(kind))
        self.offer_pay([Campaign(kind=proposals.TASKS[kind])])

    @transaction.atomic
    def perform(self) -> str:
        search, wanted, section = self.instance
        terms = self.terms(sending.usual_terms(search.kind))
        campaign, count = sending.send(search, wanted, terms, self.chosen_people(), by=self.request.person)
        self.set_rates(campaign)
        self.done = f"The campaign is set up, with {count:,} for speakers to check."
        return str(section.url("sent"))


@plays_back
def send(request: ProjectRequest, section: Section) -> HttpResponse:
    request.person.require(Permission.COORDINATE)
    asked, search = request.GET, searches.current(section.kind)
    wanted = Wanted(picked=picked(asked))
    if "best" in asked:
        wanted = Wanted(number(asked.get("best")), threshold(asked, section.threshold))
    try:
        if not (search and (count := sending.chosen(search, wanted, by=request.person).count())):
            raise Refusal(sending.NOTHING)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect(section.url())
    form = SendForm(request, (search, wanted, section))
    noun = "word" if section.of_words else "pair"
    form.title = f"Send {count:,} {noun}{'s' * (count != 1)} to speakers"
    form.intro = "Speakers confirm, correct or refuse each. Only what they accept enters the record."
    if left := max(len(wanted.picked) - count, 0):
        form.intro += f" That leaves out {left:,} that went already, or whose text only the team may see."
    return frame.form(request, form, section.url())
