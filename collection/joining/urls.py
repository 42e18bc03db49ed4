from django.urls import path

from collection.joining import views

urlpatterns = [
    path("contribute/", views.contribute, name="contribute"),
    path("review/", views.review, name="review"),
    path("phone/", views.own_phone, name="own-phone"),
    path("codes/<int:pk>/", views.code, name="code"),
    path("codes/<int:pk>/revoke/", views.revoke, name="revoke-code"),
    path("people/<int:pk>/code/", views.restore, name="person-code"),
    path("people/<int:pk>/scribe/", views.scribe, name="person-scribe"),
]
