"""From an edit to its errors and its completions, through the real `qspec lsp`."""

import asyncio
import statistics
import time

from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

from tests.benchmarks.harness import ROOT, Figure, qspec

EDITS = 100
SQUARE = (ROOT / "specs" / "magic_square.yaml").read_text()
REPLY = "m + [parity(m)]"
SPECS = {
    "the magic square": SQUARE,
    "with `quantum_value` and 1,000 cases": SQUARE
    + "  - P(win) <= quantum_value\nparams: {k: 0}\ncases: {each: k in range(1000)}\n",
}


async def delays(text):
    """Types Alice's reply again and again, and asks for completions at each key."""
    client, published = LanguageClient("benchmark", "1"), asyncio.Queue()

    @client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    def hear(params):
        published.put_nowait(params.version)

    await client.start_io(*qspec("lsp"))
    await client.initialize_async(lsp.InitializeParams(lsp.ClientCapabilities()))
    uri = (ROOT / "edited.yaml").as_uri()
    item = lsp.TextDocumentItem(uri, "yaml", 0, text)
    client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
    await published.get()
    above, _, below = text.partition(REPLY)
    seconds = []
    for version in range(1, EDITS + 1):
        before = above + REPLY[: 1 + version % len(REPLY)]
        caret = lsp.Position(before.count("\n"), len(before.rpartition("\n")[2]))
        edit = lsp.DidChangeTextDocumentParams(
            lsp.VersionedTextDocumentIdentifier(version, uri),
            [lsp.TextDocumentContentChangeWholeDocument(before + below)],
        )
        started = time.perf_counter()
        client.text_document_did_change(edit)
        asked = lsp.CompletionParams(lsp.TextDocumentIdentifier(uri), caret)
        assert await client.text_document_completion_async(asked)
        while await published.get() != version:
            pass
        seconds.append(time.perf_counter() - started)
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return seconds


def figures():
    for name, text in SPECS.items():
        seconds = asyncio.run(delays(text))
        yield Figure(
            f"errors and completions, {name}, ms at the 95th percentile",
            1000 * statistics.quantiles(seconds, n=20)[-1],
            at_most=100,
            detail=f"median {1000 * statistics.median(seconds):.0f} ms",
        )
