from django.urls import path

from lexicon.dictionary.editor import entries, listing, suggestions

urlpatterns = [
    path("", listing.page, name="dictionary"),
    path("list/", listing.fragment, name="entries"),
    path("new/", entries.new, name="new-entry"),
    path("suggestions/", suggestions.queue, name="suggestions"),
    path("suggestions/<int:pk>/", suggestions.decide, name="suggestion"),
    path("<uuid:uuid>/", entries.entry, name="entry"),
    path("<uuid:uuid>/history/", entries.history_page, name="history"),
    path("<uuid:uuid>/media/<slug:digest>", entries.file, name="entry-media"),
]
