from django.urls import path

from lexicon.grammar.pages import contents, listed, reading, writing

urlpatterns = [
    path("", contents.page, name="grammar"),
    path("abbreviations/", listed.page, name="abbreviations"),
    path("new/", writing.new, name="new-note"),
    path("preview/", writing.preview, name="note-preview"),
    path("sentences/", writing.sentences, name="note-sentences"),
    path("<int:pk>/", reading.page, name="note"),
    path("<int:pk>/edit/", writing.edit, name="edit-note"),
    path("<int:pk>/delete/", writing.delete, name="delete-note"),
    path("<int:pk>/settle/", writing.settle, name="settle-note"),
    path("<int:pk>/history/", writing.past, name="note-history"),
]
