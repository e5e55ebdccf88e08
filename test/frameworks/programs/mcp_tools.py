"""The SDK is on both sides of Weir: as the client, and as the server that has the tool."""

import asyncio
import json
import os

import httpx2
import uvicorn
from clinic import HEADERS, KEY, PROMPT, WEIR, Booking, book, report
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.server import MCPServer
from openai import AsyncOpenAI

clinic = MCPServer("clinic")
clinic.tool()(book)


def as_function(tool) -> dict:
    parameters = {**tool.input_schema, "additionalProperties": False}
    return {"type": "function", "function": {"name": tool.name, "parameters": parameters, "strict": True}}


async def converse(mcp: Client) -> Booking:
    model = AsyncOpenAI(base_url=f"{WEIR}/openai/v1", api_key=KEY, default_headers=HEADERS)
    tools = [as_function(tool) for tool in (await mcp.list_tools()).tools]
    messages = [{"role": "user", "content": PROMPT}]
    while True:
        reply = await model.chat.completions.parse(model="mock", messages=messages, tools=tools, response_format=Booking)
        message = reply.choices[0].message
        if not message.tool_calls:
            return message.parsed
        messages.append(message)
        for call in message.tool_calls:
            result = await mcp.call_tool(call.function.name, json.loads(call.function.arguments))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result.structured_content["result"]})


async def main() -> None:
    server = uvicorn.Server(uvicorn.Config(clinic.streamable_http_app(), port=int(os.environ["MCP_PORT"]), log_level="error"))
    serving = asyncio.create_task(server.serve())
    while not server.started:
        await asyncio.sleep(0.05)
    http = httpx2.AsyncClient(headers={**HEADERS, "authorization": f"Bearer {KEY}"}, timeout=60)
    async with Client(streamable_http_client(f"{WEIR}/clinic", http_client=http)) as mcp:
        report(await converse(mcp))
    server.should_exit = True
    await serving


asyncio.run(main())
