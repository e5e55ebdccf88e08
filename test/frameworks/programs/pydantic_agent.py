from clinic import HEADERS, KEY, PROMPT, WEIR, Booking, book, report
from openai import AsyncOpenAI
from pydantic_ai import Agent, NativeOutput, Tool
from pydantic_ai.models.openai import OpenAIResponsesModel
from pydantic_ai.providers.openai import OpenAIProvider

client = AsyncOpenAI(base_url=f"{WEIR}/openai/v1", api_key=KEY, default_headers=HEADERS)
model = OpenAIResponsesModel("gpt-5", provider=OpenAIProvider(openai_client=client))
agent = Agent(model, tools=[Tool(book, strict=True)], output_type=NativeOutput(Booking, strict=True), retries=0)
report(agent.run_sync(PROMPT).output)
