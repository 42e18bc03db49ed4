from django.urls import path

from lexicon.community.site import views

urlpatterns = [
    path("", views.home, name="site"),
    path("browse/", views.browse, name="site-browse"),
    path("<uuid:uuid>/", views.entry, name="site-entry"),
    path("<uuid:uuid>/<slug:digest>", views.media, name="site-media"),
]
