"""A TCP proxy in front of PostgreSQL that can cut connections in the middle of a commit."""

import asyncio
from urllib.parse import urlsplit

# A group commit is the one statement of table's that sends an array of this type, uuid.
UUID_ARRAY = (2950).to_bytes(4)


class Cutter:
    def __init__(self, database_url, chance):
        self.cuts = 0
        self.wanted = 0
        self._target = urlsplit(database_url)
        self._chance = chance
        self._writers = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        port = self._server.sockets[0].getsockname()[1]
        login = self._target.netloc.rpartition("@")[0]
        self.url = self._target._replace(netloc=f"{login}@127.0.0.1:{port}").geturl()
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for writer in self._writers:
            writer.close()

    async def _serve(self, from_service, to_service):
        try:
            from_database, to_database = await asyncio.open_connection(
                self._target.hostname, self._target.port
            )
        except OSError:
            to_service.close()
            return
        self._writers |= {to_service, to_database}
        answers = asyncio.create_task(self._pass_answers(from_database, to_service))
        try:
            while data := await from_service.read(1 << 16):
                if self.wanted and UUID_ARRAY in data:
                    await self._cut(data, to_service, to_database)
                    break
                to_database.write(data)
        except OSError:
            pass
        finally:
            answers.cancel()
            to_service.close()
            to_database.close()
            self._writers -= {to_service, to_database}

    async def _pass_answers(self, from_database, to_service):
        try:
            while data := await from_database.read(1 << 16):
                to_service.write(data)
        except OSError:
            pass
        to_service.close()

    async def _cut(self, commit, to_service, to_database):
        """The service never learns whether its commit landed at once, late, or not at all."""
        self.wanted -= 1
        self.cuts += 1
        to_service.close()
        delay = self._chance.choice([0, 0, 0.1, 0.3, None])
        if delay is not None:
            await asyncio.sleep(delay)
            to_database.write(commit)
            await asyncio.sleep(0.1)
