from clinic import HEADERS, KEY, PROMPT, WEIR, Booking, Patient, book, report
from openai import OpenAI, pydantic_function_tool

client = OpenAI(base_url=f"{WEIR}/openai/v1", api_key=KEY, default_headers=HEADERS)
tools = [pydantic_function_tool(Patient, name="book")]
items = [{"role": "user", "content": PROMPT}]
while True:
    response = client.responses.parse(model="mock", input=items, tools=tools, text_format=Booking, store=False)
    wanted = [item for item in response.output if item.type == "function_call"]
    if not wanted:
        break
    for call in wanted:
        result = book(**dict(call.parsed_arguments))
        items += [call, {"type": "function_call_output", "call_id": call.call_id, "output": result}]
report(response.output_parsed)
