from django.urls import path

from collection.whatsapp import pages, simulator_pages

urlpatterns = [
    path("", pages.overview, name="whatsapp"),
    path("connect/", pages.connect, name="whatsapp-connect"),
    path("disconnect/", pages.disconnect, name="whatsapp-disconnect"),
    path("simulator/", simulator_pages.enter, name="simulator"),
    path("simulator/<int:pk>/", simulator_pages.page, name="simulated-chat"),
    path("simulator/<int:pk>/send/", simulator_pages.send, name="simulated-send"),
    path("simulator/files/<int:pk>/", simulator_pages.file, name="simulated-file"),
]
