from clinic import HEADERS, KEY, PROMPT, WEIR, Booking, book, report
from langchain.agents import create_agent
from langchain.agents.structured_output import ProviderStrategy
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver

chat = ChatOpenAI(model="mock", base_url=f"{WEIR}/openai/v1", api_key=KEY, default_headers=HEADERS)
graph = create_agent(chat, [book], response_format=ProviderStrategy(Booking, strict=True), checkpointer=InMemorySaver())
state = graph.invoke({"messages": [("user", PROMPT)]}, {"configurable": {"thread_id": "1"}})
report(state["structured_response"])
