import pytest
from hypothesis import given
from hypothesis import strategies as st

from briefwire.web.urls import canonical, host, in_domains


@pytest.mark.parametrize(
    "url",
    [
        "HTTP://WWW.Example.COM:80/a~b?x=1&y=2",
        "https://example.com.:443/a%7Eb/?y=2&x=1#part",
        " https://me@example.com/c/../a~b?utm_source=n&x=1&fbclid=9&gclid=8&y=2& ",
    ],
)
def test_spellings_of_one_page_share_a_key(url):
    assert canonical(url) == "https://example.com/a~b?x=1&y=2"


def test_different_pages_keep_different_keys():
    ends = ["/a", "/A", "/a?id=1", "/a?id=2", "/a?ref=main", "/a%2Fb", "/a/b", ":8080/a", "/#/a"]
    assert len({canonical(f"https://example.com{end}") for end in ends}) == len(ends)


@pytest.mark.parametrize("url", ["document:Notes #2/A?.txt", "http://[bad", "http://a:port/", ""])
def test_what_is_not_a_web_address_is_left_alone(url):
    assert canonical(url) == url


@given(st.text(st.characters()))
def test_no_text_raises(text):
    assert isinstance(canonical(f"http://{text}"), str)
    assert in_domains(text, [], [])


@given(st.text(st.sampled_from("/.%2Ee?&=#!é\ud800a")))
def test_a_key_is_its_own_key(rest):
    key = canonical(f"http://example.com/{rest}")
    assert canonical(key) == key


def test_host_is_plain_ascii():
    assert host("https://WWW.Bücher.example:8/x") == "xn--bcher-kva.example"
    assert host("document:a.txt") == ""


def test_a_domain_covers_its_subdomains_only_and_exclusion_wins():
    def passes(name):
        return in_domains(f"https://{name}/", ["example.com"], ["ads.example.com"])

    assert all(map(passes, ["example.com", "www.example.com", "a.b.example.com"]))
    assert not any(map(passes, ["notexample.com", "example.com.test", "x.ads.example.com"]))
