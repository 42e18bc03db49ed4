from django.urls import path

from collection.payouts import pages

urlpatterns = [
    path("admin/payouts/<int:pk>/file/", pages.paying(pages.download), name="payout-file"),
    path("admin/payouts/<int:pk>/sheet/", pages.paying(pages.sheet), name="payout-sheet"),
    path("admin/payouts/<int:pk>/results/", pages.paying(pages.upload), name="payout-results"),
    path("admin/payouts/results/<int:pk>/", pages.paying(pages.preview), name="payout-preview"),
]
