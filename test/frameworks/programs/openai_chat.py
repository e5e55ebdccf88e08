from clinic import HEADERS, KEY, PROMPT, WEIR, Booking, Patient, book, report
from openai import OpenAI, pydantic_function_tool

client = OpenAI(base_url=f"{WEIR}/openai/v1", api_key=KEY, default_headers=HEADERS)
tools = [pydantic_function_tool(Patient, name="book")]
messages = [{"role": "user", "content": PROMPT}]
while True:
    with client.chat.completions.stream(model="mock", messages=messages, tools=tools, response_format=Booking) as stream:
        message = stream.get_final_completion().choices[0].message
    if not message.tool_calls:
        break
    messages.append(message)
    for call in message.tool_calls:
        result = book(**dict(call.function.parsed_arguments))
        messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
report(message.parsed)
