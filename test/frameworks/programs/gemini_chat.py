from clinic import HEADERS, KEY, PROMPT, WEIR, Booking, Patient, book, report
from google import genai
from google.genai import types

client = genai.Client(api_key=KEY, http_options={"base_url": f"{WEIR}/gemini", "headers": HEADERS})
declaration = types.FunctionDeclaration(name="book", parameters_json_schema=Patient.model_json_schema())
config = types.GenerateContentConfig(
    tools=[types.Tool(function_declarations=[declaration])],
    tool_config={"function_calling_config": {"mode": "VALIDATED"}},
    response_mime_type="application/json",
    response_schema=Booking,
)
chat = client.chats.create(model="mock", config=config)
response = chat.send_message(PROMPT)
while response.function_calls:
    results = [
        types.Part.from_function_response(name=call.name, response={"output": book(**call.args)})
        for call in response.function_calls
    ]
    response = chat.send_message(results)
report(response.parsed)
