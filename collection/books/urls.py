from django.urls import path

from collection.books import views

urlpatterns = [
    path("settings/pay/", views.policy, name="pay-settings"),
    path("my-pay/", views.own_statement, name="my-pay"),
    path("balances/", views.balances, name="balances"),
    path("balances/<int:pk>/", views.statement, name="statement"),
    path("balances/<int:pk>/adjust/", views.adjust, name="adjust"),
    path("report/", views.report, name="pay-report"),
]
