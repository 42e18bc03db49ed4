from django.urls import path

from collection.whatsapp import webhook

urlpatterns = [path("", webhook.webhook, name="whatsapp-webhook")]
