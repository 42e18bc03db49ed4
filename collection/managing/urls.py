from django.urls import include, path

from collection.managing.pages import answers, campaigns, figures, pay, prompts

under_campaigns = [
    path("offers/pay/", pay.for_offers, name="offer-rates"),
    path("<int:pk>/agreement/", figures.agreeing, name="campaign-agreement"),
    path("<int:pk>/people/", figures.people, name="campaign-people"),
    path("<int:pk>/terms/", campaigns.terms, name="campaign-terms"),
    path("<int:pk>/pay/", pay.tab, name="campaign-pay"),
    path("<int:pk>/pay/rates/", pay.change, name="campaign-rates"),
    path("<int:pk>/close/", campaigns.switch, {"to": False}, name="campaign-close"),
    path("<int:pk>/reopen/", campaigns.switch, {"to": True}, name="campaign-reopen"),
    path("<int:pk>/take-back/", campaigns.take_back, name="campaign-take-back"),
    path("<int:pk>/instructions/", campaigns.instructions, name="campaign-instructions"),
    path("<int:pk>/prompts/", prompts.listing, name="campaign-prompts"),
    path("<int:pk>/prompts/add/", prompts.add, name="campaign-add-prompts"),
    path("<int:pk>/answers/", answers.listing, name="campaign-answers"),
    path("prompts/<int:pk>/speak/", prompts.speak, name="prompt-speak"),
    path("prompts/<int:pk>/retire/", prompts.retire, name="prompt-retire"),
    path("prompts/<int:pk>/audio/", prompts.file, {"part": "audio"}, name="prompt-audio"),
    path("prompts/<int:pk>/picture/", prompts.file, {"part": "picture"}, name="prompt-picture"),
    path("answers/<int:pk>/", answers.decide, name="answer-decide"),
    path("answers/<int:pk>/audio/", answers.audio, name="answer-audio"),
]
urlpatterns = [
    path("progress/", figures.progress, name="progress"),
    path("progress/agreement/", figures.agreeing, name="progress-agreement"),
    path("progress/people/", figures.people, name="progress-people"),
    path("held/", pay.held, name="held-work"),
    path("admin/campaigns/", include(under_campaigns)),
]
