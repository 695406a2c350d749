"""What each outside service says about heat pumps, in its own format. All of it is invented."""

import json
from datetime import UTC, datetime, time
from html import escape

ARTICLES = {
    "tavily": (
        "Heat pumps in cold climates",
        "Heat pumps in a Norwegian field trial kept an efficiency of 2.4 at minus 15 degrees.",
    ),
    "searxng": (
        "What heat pumps cost",
        "Air-source heat pumps cost a median of 12,400 euros to install in the survey.",
    ),
    "duckduckgo": (
        "Heat pump sales",
        "Sales of heat pumps rose by 11 percent last year, led by Finland and Sweden.",
    ),
    "arxiv": (
        "Defrost losses in heat pumps",
        "Defrosting took 7 percent of the winter energy use of the heat pumps that we metered.",
    ),
}


def epoch(day):
    return int(datetime.combine(day, time(9), UTC).timestamp())


def article_page(name):
    title, finding = ARTICLES[name]
    return f"""<!doctype html><html lang="en"><title>{title}</title><body><article><h1>{title}</h1>
<p>{finding} The figure comes from meters that were read every month for three winters.</p>
<p>The homes differed in age, size and insulation, and the authors of the {name} study warn that
older radiators need hotter water, which lowers the efficiency of any heat pump.</p>
<p>Installers were asked to record the outdoor temperature at every visit, and households kept
a diary of the days on which they lit a stove or turned on an electric heater.</p>
</article></body></html>"""


def web_result(name, base):
    title, finding = ARTICLES[name]
    return {"url": f"{base}/pages/{name}", "title": title, "content": finding}


def duckduckgo_page(*results):
    rows = (
        f'<div class="result__body"><h2>{escape(result["title"])}</h2>'
        f'<a href="{escape(result["url"])}">{escape(result["content"])}</a></div>'
        for result in results
    )
    return f"<html>{''.join(rows)}</html>"


def story(day, **changes):
    return {
        "objectID": "101",
        "title": "Ask HN: Do heat pumps work in winter?",
        "author": "ann",
        "points": 120,
        "num_comments": 3,
        "created_at_i": epoch(day),
        "story_text": "It&#x27;s cold here.",
    } | changes


def story_thread():
    reply = {"id": 104, "author": "cy", "text": "Our heat pump needed a backup heater at -25 C."}
    said = "My heat pump cut our heating bill by 40 percent.<p>It&#x27;s <i>quiet</i> too."
    return {
        "id": 101,
        "author": "ann",
        "text": "It&#x27;s cold here.",
        "children": [
            {"id": 102, "author": "bob", "text": said, "children": []},
            {"id": 103, "author": None, "text": None, "children": [reply]},
        ],
    }


def repository(day, **changes):
    return {
        "full_name": "ann/pump",
        "html_url": "https://github.com/ann/pump",
        "description": "Monitors heat pumps",
        "stargazers_count": 40,
        "pushed_at": f"{day}T09:00:00Z",
    } | changes


README = "# pump\n\nPump logs the **efficiency** of heat pumps from 14 makers\nevery minute.\n"


def market(**changes):
    return {
        "question": "Will heat pumps outsell gas boilers by May 31?",
        "outcomes": json.dumps(["Yes", "No"]),
        "outcomePrices": json.dumps(["0.62", "0.38"]),
        "volume": "5200.4",
        "active": True,
        "closed": False,
    } | changes


def event(*markets, **changes):
    return {
        "slug": "heat-pumps",
        "title": "Heat pumps ahead?",
        "description": "This market resolves by the official sales figures.",
        "volume": 5200.4,
        "markets": list(markets or [market()]),
    } | changes


def listing(kind, *entries):
    children = [{"kind": kind, "data": entry} for entry in entries]
    return {"kind": "Listing", "data": {"after": None, "children": children}}


def post(day, **changes):
    return {
        "id": "abc123",
        "title": "A year with a heat pump",
        "selftext": "Our heat pump used **3,100 kWh** in its first year.",
        "author": "ann",
        "score": 400,
        "num_comments": 3,
        "created_utc": float(epoch(day)),
        "permalink": "/r/diy/comments/abc123/a_year/",
    } | changes


def post_thread(day):
    reply = {"id": "c3", "body": "Heat pumps are louder when defrosting.", "author": "[deleted]"}
    comments = listing(
        "t1",
        {"id": "c0", "body": "Please read the rules.", "author": "AutoModerator", "stickied": True},
        {"id": "c1", "body": "Our heat pump paid back in 6 years.", "author": "bob", "replies": ""},
        {"id": "c2", "body": "[removed]", "author": "[deleted]", "replies": listing("t1", reply)},
    )
    comments["data"]["children"].append({"kind": "more", "data": {"id": "c4", "count": 9}})
    return [listing("t3", post(day)), comments]


def web_video(day, **changes):
    return {
        "content": "https://www.youtube.com/watch?v=pump0000001",
        "title": "Heat pumps & winter",
        "description": "A test of heat pumps.",
        "uploader": "Ann",
        "published": f"{day}T09:00:00.0000000",
        "statistics": {"viewCount": 1000},
    } | changes


def listed_video(day):
    snippet = {
        "title": "Heat pumps &amp; winter",
        "description": "A test of heat pumps.",
        "channelTitle": "Ann",
        "publishedAt": f"{day}T09:00:00Z",
    }
    return {"id": {"videoId": "pump0000001"}, "snippet": snippet}


def player(base, *tracks):
    """Each track is a language code, followed by ":asr" if a machine wrote it."""
    listed = [
        {
            "baseUrl": f"{base}/youtube/api/timedtext?track={track}",
            "name": {"runs": [{"text": track}]},
            "languageCode": track.partition(":")[0],
            "kind": track.partition(":")[2],
        }
        for track in tracks
    ]
    return {
        "playabilityStatus": {"status": "OK"},
        "captions": {"playerCaptionsTracklistRenderer": {"captionTracks": listed}},
    }


CAPTIONS = """<transcript><text start="0" dur="2">[Music]</text>
<text start="2.5" dur="4">We ran this heat pump</text>
<text start="6" dur="4">through a whole winter.</text>
<text start="760" dur="4">The heat pump kept the house at 21 degrees.</text></transcript>"""

WIKI_ARTICLE = (
    "A heat pump moves heat from a cold place to a warm one.\n\n\n== Early history ==\n"
    "Peter von Rittinger built the first heat pump in 1856.\n\n\n== References ==\n"
)


def wiki_pages(*pages):
    return {"batchcomplete": True, "query": {"pages": list(pages)}}


def wiki_page(**changes):
    return {"pageid": 5, "title": "Heat pump", "index": 1, "extract": "It moves heat."} | changes


def paper(day, *, number="2612.00001v1", authors=("Ann Lee",)):
    title, finding = ARTICLES["arxiv"]
    names = "".join(f"<author><name>{name}</name></author>" for name in authors)
    return (
        f"<entry><id>http://arxiv.org/abs/{number}</id><title>{title}</title>"
        f"<summary>{finding}</summary><published>{day}T09:00:00Z</published>{names}</entry>"
    )


def feed(*entries):
    return f'<feed xmlns="http://www.w3.org/2005/Atom">{"".join(entries)}</feed>'
