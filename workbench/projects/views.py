"""Signing in, and the pages about a project itself."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import authenticate, login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from workbench.projects import addresses, people
from workbench.projects.forms import NewProjectForm, SettingsForm
from workbench.projects.middleware import ProjectRequest
from workbench.projects.models import Person
from workbench.projects.pages import form_page
from workbench.projects.roles import Forbidden, Permission


@never_cache
@require_http_methods(["GET", "POST"])
def sign_in_by_link(request: HttpRequest, token: str) -> HttpResponse:
    if user := authenticate(request, sesame=token):
        login(request, user)
        request.session["by_link"] = True
        return redirect("projects")
    if request.user.is_authenticated:  # People go on using their link as a bookmark.
        messages.info(
            request, f"That link is used up, but you are still signed in as {request.user.username}."
        )
        return redirect("projects")
    return render(request, "accounts/stale_link.html", status=403)


@never_cache
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    return render(request, "accounts/invitation.html", {"token": token})


@login_required
def password(request: Any) -> HttpResponse:
    """Someone who has just come in by a link may have forgotten their password, and is not asked for it."""
    knows_old = request.user.has_usable_password() and not request.session.get("by_link")
    form = (PasswordChangeForm if knows_old else SetPasswordForm)(request.user, request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        request.session.pop("by_link", None)
        messages.success(request, f"Your password is set. Sign in with the username {request.user.username}.")
        return redirect("projects")
    return render(request, "accounts/password.html", {"form": form})


@login_required
def new_project(request: Any) -> HttpResponse:
    if not request.user.is_superuser:
        raise Forbidden("Only whoever runs this server can create a project.")
    return form_page(request, NewProjectForm(request))


def project_settings(request: ProjectRequest) -> HttpResponse:
    request.person.require(Permission.GOVERN)
    return form_page(request, SettingsForm(request))


@require_POST
def person_link(request: ProjectRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(Person, pk=pk)
    link = addresses.link(request, people.invite(person, by=request.person))
    return render(
        request,
        "projects/link.html",
        {"invited": person, "link": link, "only_here": addresses.only_here(link)},
    )
