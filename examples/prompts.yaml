# Which system prompt gets the most sums right? It needs CHAT_URL, which prompts/mock_api.py provides.
top: 1
goal: maximize
confidence: 95%
max_cost: 2.00 # dollars
rewards: binary
arms:
  - {arm: terse, prompt: "Reply with the number alone."}
  - {arm: expert, prompt: "You are an accountant. End your reply with the number."}
  - {arm: stepwise, prompt: "Work step by step. End your reply with the number."}
items: prompts/questions.jsonl
pull: {server: python3 prompts/ask.py, timeout: 60, retries: 8}
