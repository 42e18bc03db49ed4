from django.contrib import admin
from django.http import HttpResponse

from collection.managing.pages import campaigns, figures
from collection.tasks.models import Campaign
from workbench.projects.admin_site import ProjectAdmin, site
from workbench.projects.middleware import ProjectRequest
from workbench.projects.roles import Permission


@admin.register(Campaign, site=site)
class CampaignAdmin(ProjectAdmin):
    section, title, permission = "campaigns", "Campaigns", Permission.COORDINATE

    def list_page(self, request: ProjectRequest) -> HttpResponse:
        return campaigns.listing(request)

    def add_page(self, request: ProjectRequest) -> HttpResponse:
        return campaigns.start(request)

    def page(self, request: ProjectRequest, pk: int) -> HttpResponse:
        return figures.progress(request, pk)
