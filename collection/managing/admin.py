from django.contrib import admin

from collection.tasks.models import Campaign
from workbench.projects.admin_site import ProjectAdmin, site
from workbench.projects.roles import Permission


@admin.register(Campaign, site=site)
class CampaignAdmin(ProjectAdmin):
    section, title, permission = "campaigns", "Campaigns", Permission.COORDINATE
    list_display = ["title", "kind"]
