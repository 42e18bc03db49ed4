from django.urls import path

from training.translating.pages import chat_models, files, translate

urlpatterns = [
    path("translate/", translate.page, name="translate"),
    path("translate/<int:pk>/", translate.result, name="translation"),
    path("translate/<int:pk>/progress/", translate.progress, name="translation-progress"),
    path("translate/<int:pk>/correct/", translate.correct, name="correct-translation"),
    path("translate/files/", files.listing, name="translated-files"),
    path("translate/files/<int:pk>/", files.page, name="translated-file"),
    path("translate/files/<int:pk>/progress/", files.progress, name="translated-file-progress"),
    path("translate/files/<int:pk>/act/", files.act, name="translated-file-act"),
    path("translate/files/<int:pk>/download/", files.download, name="translated-file-download"),
    path("models/", chat_models.listing, name="chat-models"),
    path("models/add/", chat_models.edit, name="add-chat-model"),
    path("models/<int:pk>/", chat_models.edit, name="chat-model"),
    path("models/<int:pk>/test/", chat_models.test, name="test-chat-model"),
    path("models/<int:pk>/remove/", chat_models.remove, name="remove-chat-model"),
]
