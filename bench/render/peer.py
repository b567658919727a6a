"""Reads pages in turn with Crawl4AI at its defaults: peer.py BROWSER OUT URL..."""

import asyncio
import sys
from functools import partialmethod
from pathlib import Path

from crawl4ai import AsyncWebCrawler
from playwright.async_api import BrowserType


async def read(out: Path, urls: list[str]) -> None:
    async with AsyncWebCrawler() as crawler:
        for number, url in enumerate(urls):
            result = await crawler.arun(url)
            (out / f"{number}.md").write_text(result.markdown or "")


# Crawl4AI has no setting for the browser's path.
BrowserType.launch = partialmethod(BrowserType.launch, executable_path=sys.argv[1])
asyncio.run(read(Path(sys.argv[2]), sys.argv[3:]))
