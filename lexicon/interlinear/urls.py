from django.urls import path

from lexicon.interlinear import concordance, lines, sheet, texts

urlpatterns = [
    path("texts/", texts.listing, name="texts"),
    path("texts/new/", texts.new, name="new-text"),
    path("texts/gather/", texts.gather, name="gather-text"),
    path("texts/<int:pk>/", sheet.page, name="text"),
    path("texts/<int:pk>/lines/", lines.act, name="text-lines"),
    path("texts/<int:pk>/senses/", lines.preview, name="text-senses"),
    path("texts/<int:pk>/settings/", texts.settings, name="text-settings"),
    path("texts/<int:pk>/delete/", texts.delete, name="delete-text"),
    path("texts/<int:pk>/restore/", texts.restore, name="restore-text"),
    path("texts/<int:pk>/recording/", texts.recording, name="text-recording"),
    path("texts/<int:pk>/attach/", texts.attach, name="attach-recording"),
    path("texts/<int:pk>/deleted/", lines.deleted, name="deleted-lines"),
    path("texts/lines/<int:pk>/history/", lines.history_page, name="line-history"),
    path("concordance/", concordance.page, name="concordance"),
]
