import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "workbench.settings")
app = Celery("kusanya")
app.config_from_object("django.conf:settings", namespace="CELERY")
