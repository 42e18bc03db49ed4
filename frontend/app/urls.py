from django.urls import path

from frontend.app import views

urlpatterns = [
    path("", views.shell, name="app"),
    path("sw.js", views.worker),
    path("manifest.webmanifest", views.manifest),
    path("app/<slug:version>/<path:name>", views.file),
]
