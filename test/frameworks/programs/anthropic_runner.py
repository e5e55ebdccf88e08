from anthropic import Anthropic, beta_tool
from clinic import HEADERS, KEY, PROMPT, WEIR, Booking, book, report

client = Anthropic(base_url=f"{WEIR}/anthropic", api_key=KEY, default_headers=HEADERS)
runner = client.beta.messages.tool_runner(
    model="mock",
    max_tokens=500,
    messages=[{"role": "user", "content": PROMPT}],
    tools=[beta_tool(book, strict=True)],
    output_format=Booking,
    stream=True,
)
report(runner.until_done().parsed_output)
