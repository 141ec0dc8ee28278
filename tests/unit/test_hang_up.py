import asyncio
from types import SimpleNamespace

from wordswarm_api.reading import UntilHangUp, polls


def test_a_wait_ends_when_its_caller_hangs_up():
    async def looks_taken():
        looks, messages = [], asyncio.Queue()

        async def route(*_):
            async for _ in polls(SimpleNamespace(closing=False), 30):
                looks.append(messages.put_nowait({"type": "http.disconnect"}))

        messages.put_nowait({"type": "http.request"})
        await UntilHangUp(route)({"method": "GET", "path": "/v1/jobs/a"}, messages.get, None)
        return len(looks)

    assert asyncio.run(looks_taken()) == 1
