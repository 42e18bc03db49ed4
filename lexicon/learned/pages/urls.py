from django.urls import path

from lexicon.learned.pages import corpus, dropped

urlpatterns = [
    path("", corpus.overview, name="corpus"),
    path("dropped/", dropped.page, name="dropped"),
    path("spellings/", corpus.spellings, name="spellings"),
    path("languages/", corpus.languages, name="languages"),
]
