// A stand-in for a model on the loopback interface. It makes scripted tool calls and then stops.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

function anthropic(call, id) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id, type: "message", role: "assistant", model: "scripted", content: [], usage };
  const block = call
    ? { type: "tool_use", id, name: call.name, input: {} }
    : { type: "text", text: "" };
  const delta = call
    ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
    : { type: "text_delta", text: "Done." };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

function openai(call, id) {
  const item = call
    ? { type: "custom_tool_call", call_id: id, ...call }
    : { type: "message", role: "assistant", id, content: [{ type: "output_text", text: "Done." }] };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id } },
  ];
}

function google(call) {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: "Done." };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
}

const PROTOCOLS = {
  "/messages": anthropic,
  "/responses": openai,
  ":streamGenerateContent": google,
};

/** `heard` gathers the body of each request. */
export async function startModel(calls) {
  const [pending, heard] = [[...calls], []];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const path = request.url.split("?")[0];
    const protocol = Object.entries(PROTOCOLS).find(([ending]) => path.endsWith(ending))?.[1];
    if (!protocol) return response.writeHead(404).end();
    heard.push(body);
    // A request for a title or a summary offers no tools.
    const call = body.includes(`"${pending[0]?.name}"`) ? pending.shift() : undefined;
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of protocol(call, `call_${heard.length}`)) {
      const name = event.type ? `event: ${event.type}\n` : "";
      response.write(`${name}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, heard, stop: () => server.close() };
}
