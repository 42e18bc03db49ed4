from django.contrib import admin

from collection.payouts.models import Batch, Details, Method
from workbench.projects.admin_site import ProjectAdmin, site
from workbench.projects.roles import Permission


@admin.register(Batch, site=site)
class Batches(ProjectAdmin):
    section, title, permission = "payouts", "Payouts", Permission.PAY


@admin.register(Method, site=site)
class Methods(ProjectAdmin):
    section, title, permission = "payout-methods", "Payout methods", Permission.PAY


@admin.register(Details, site=site)
class Destinations(ProjectAdmin):
    section, title, permission = "payout-details", "Payout details", Permission.PAY
