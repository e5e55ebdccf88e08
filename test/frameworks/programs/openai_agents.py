import asyncio

from agents import Agent, Runner, function_tool, set_default_openai_client, set_tracing_disabled
from clinic import HEADERS, KEY, PROMPT, WEIR, Booking, book, report
from openai import AsyncOpenAI

set_tracing_disabled(True)
set_default_openai_client(AsyncOpenAI(base_url=f"{WEIR}/openai/v1", api_key=KEY, default_headers=HEADERS))


async def main() -> None:
    agent = Agent(name="Desk", model="mock", tools=[function_tool(book)], output_type=Booking)
    result = Runner.run_streamed(agent, PROMPT)
    async for _ in result.stream_events():
        pass
    report(result.final_output)


asyncio.run(main())
