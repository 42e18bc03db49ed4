import httpx

from collection.whatsapp import graph


def test_the_token_goes_only_to_the_api_s_own_hosts(settings):
    """Nothing is requested here."""
    meta = "https://lookaside.fbsbx.com/a"
    assert not graph.trusted(httpx.URL(meta))
    settings.WHATSAPP_API = "https://graph.facebook.com"
    others = [
        "http://lookaside.fbsbx.com/a",
        "https://lookaside.fbsbx.com:8443/a",
        "https://fbsbx.com.example/a",
        "https://notfbsbx.com/a",
        "https://fbsbx.com@a.example/",
        "/a",
    ]
    assert [url for url in [meta, *others] if graph.trusted(httpx.URL(url))] == [meta]
