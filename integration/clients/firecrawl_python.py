"""Runs Firecrawl's Python SDK, and the loaders built on it, against Baleen. firecrawl_test.go starts it."""

import asyncio
import json
import os
import queue
import threading
import unittest
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

from firecrawl import AsyncFirecrawl, Firecrawl
from firecrawl.v2.types import ChangeTrackingFormat, ScrapeOptions, WebhookConfig
from firecrawl.v2.utils.error_handler import FirecrawlError
from langchain_community.document_loaders.firecrawl import FireCrawlLoader
from llama_index.readers.web import FireCrawlWebReader

SERVER, TOKEN, SITE = os.environ["SERVER"], os.environ["TOKEN"], os.environ["SITE"]
CANARY = "zebracanary"
DOCS = [f"{SITE}/docs/{path}" for path in ("", "knots", "knots/bowline", "mending")]

client = Firecrawl(api_key=TOKEN, api_url=SERVER)


class SDK(unittest.TestCase):
    def test_a_scrape_has_each_format(self) -> None:
        page = client.scrape(DOCS[0], formats=["markdown", "html", "links", "images"], exclude_tags=[".ad"])
        self.assertIn("# Docs", page.markdown)
        self.assertIn("<p>All about nets.</p>", page.html)
        self.assertNotIn("Buy now", page.markdown + page.html)
        self.assertIn(DOCS[1], page.links)
        self.assertEqual(page.images, [])
        self.assertEqual((page.metadata.source_url, page.metadata.status_code), (DOCS[0], 200))

    def test_a_blocked_page_is_an_error(self) -> None:
        with self.assertRaises(FirecrawlError) as caught:
            client.scrape(f"{SITE}/evil")
        self.assertEqual(caught.exception.status_code, 403)
        self.assertNotIn(CANARY, str(caught.exception))

    def test_changes_are_tracked(self) -> None:
        formats = ["markdown", ChangeTrackingFormat(modes=["git-diff"], tag="python")]
        first, second = (
            client.scrape(f"{SITE}/login", formats=formats, headers={"X-Team": team}).change_tracking
            for team in ("guests", "divers")
        )
        self.assertEqual((first["changeStatus"], second["changeStatus"]), ("new", "changed"))
        self.assertIn("+Signed in: true.", second["diff"]["text"])

    def test_a_crawl_is_read_to_its_end(self) -> None:
        started = client.start_crawl(SITE, ignore_query_parameters=True, scrape_options=ScrapeOptions())
        while (job := client.get_crawl_status(started.id)).status == "scraping":
            threading.Event().wait(0.2)
        self.assertEqual((job.status, job.completed, len(job.data)), ("completed", 250, 250))
        errors = client.get_crawl_errors(started.id)
        self.assertEqual({error.code for error in errors.errors}, {"PROMPT_INJECTION", "HTTP_ERROR"})
        self.assertEqual(errors.robots_blocked, [f"{SITE}/private"])

    def test_a_crawl_with_a_delay_tells_its_webhook(self) -> None:
        events: queue.Queue[dict[str, Any]] = queue.Queue()

        class Receiver(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                events.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                self.send_response(204)
                self.end_headers()

        with HTTPServer(("127.0.0.1", 0), Receiver) as receiver:
            threading.Thread(target=receiver.serve_forever, daemon=True).start()
            hook = WebhookConfig(url=f"http://127.0.0.1:{receiver.server_port}/", events=["page", "completed"])
            started = client.start_crawl(DOCS[2], delay=1, sitemap="skip", webhook=hook)
            page, end = events.get(timeout=120), events.get(timeout=120)
            receiver.shutdown()
        self.assertIn("A loop that holds.", page["data"][0]["markdown"])
        self.assertEqual((end["type"], end["id"]), ("crawl.completed", started.id))

    def test_a_crawl_is_listed_and_cancelled(self) -> None:
        started = client.start_crawl(f"{SITE}/held/")
        self.assertIn(started.id, [crawl.id for crawl in client.get_active_crawls().crawls])
        self.assertTrue(client.cancel_crawl(started.id))

    def test_a_batch_and_a_map(self) -> None:
        job = client.batch_scrape(DOCS[:2], formats=["markdown"], poll_interval=1)
        self.assertCountEqual([page.metadata.source_url for page in job.data], DOCS[:2])
        self.assertCountEqual([link.url for link in client.map(DOCS[0]).links], DOCS)

    def test_the_async_client(self) -> None:
        async def use() -> None:
            other = AsyncFirecrawl(api_key=TOKEN, api_url=SERVER)
            self.assertIn("tarred twine", (await other.scrape(DOCS[3])).markdown)
            self.assertEqual(len((await other.crawl(url=DOCS[0], poll_interval=1)).data), len(DOCS))

        asyncio.run(use())


class LangChain(unittest.TestCase):
    def load(self, url: str, mode: str, **params: int) -> list[Any]:
        return list(FireCrawlLoader(url, api_key=TOKEN, api_url=SERVER, mode=mode, params=params).load())

    def test_each_mode(self) -> None:
        self.assertIn("tarred twine", self.load(DOCS[3], "scrape")[0].page_content)
        crawled = self.load(DOCS[0], "crawl", poll_interval=1)
        self.assertCountEqual([page.metadata["source_url"] for page in crawled], DOCS)
        self.assertCountEqual([link.page_content for link in self.load(DOCS[0], "map")], DOCS)


class LlamaIndex(unittest.TestCase):
    def load(self, url: str, mode: str, **params: int) -> list[Any]:
        return list(FireCrawlWebReader(api_key=TOKEN, api_url=SERVER, mode=mode, params=params).load_data(url=url))

    def test_each_mode(self) -> None:
        self.assertIn("tarred twine", self.load(DOCS[3], "scrape")[0].text)
        crawled = self.load(DOCS[0], "crawl", poll_interval=1)
        self.assertCountEqual([page.metadata["source_url"] for page in crawled], DOCS)
        self.assertCountEqual([link.metadata["url"] for link in self.load(DOCS[0], "map")], DOCS)


if __name__ == "__main__":
    unittest.main()
