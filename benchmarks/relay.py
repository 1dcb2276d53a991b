"""A server made distant: a relay on loopback that holds each chunk for half a round trip.

python benchmarks/relay.py LISTEN_PORT SERVER_PORT ROUND_TRIP_MS
"""

import asyncio
import contextlib
import sys

LOOPBACK = "127.0.0.1"


async def forward_stream(reader, writer, seconds):
    loop = asyncio.get_running_loop()
    with contextlib.suppress(ConnectionError):
        while chunk := await reader.read(1 << 16):
            loop.call_later(seconds, writer.write, chunk)
    loop.call_later(seconds, writer.close)


async def main(listen_port, server_port, round_trip):
    async def handle_connection(near_reader, near_writer):
        far_reader, far_writer = await asyncio.open_connection(LOOPBACK, server_port)
        one_way = round_trip / 2000
        await asyncio.gather(
            forward_stream(near_reader, far_writer, one_way),
            forward_stream(far_reader, near_writer, one_way),
        )

    async with await asyncio.start_server(handle_connection, LOOPBACK, listen_port) as server:
        print("listening", flush=True)
        await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main(*map(int, sys.argv[1:])))
