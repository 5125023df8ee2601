#include "tools/lsp/connection.h"

#include "support/limits.h"

#include "llvm/Support/Errno.h"

#include <array>
#include <poll.h>
#include <unistd.h>

namespace glen::tools::lsp {
namespace {

using protocol::ErrorCode;

/// The length that a block of headers gives. The last mention counts, so that the server finds its
/// place again after bytes that belong to no message.
std::optional<size_t> contentLength(StringRef headers) {
  constexpr StringRef Name = "Content-Length:";
  size_t at = headers.rfind_insensitive(Name);
  if (at == StringRef::npos) return std::nullopt;
  size_t length = 0;
  StringRef digits = headers.substr(at + Name.size()).split('\r').first.trim();
  if (digits.getAsInteger(10, length) || length > limits::ProgramBytes) return std::nullopt;
  return length;
}

/// LLVM's JSON parser recurses with no limit of its own.
bool nestsTooDeeply(StringRef text) {
  int64_t depth = 0;
  bool isInString = false;
  for (size_t at = 0; at < text.size() && depth <= limits::Nesting; ++at) {
    char next = text[at];
    if (next == '\\') ++at;
    if (next == '"') isInString = !isInString;
    if (isInString) continue;
    if (next == '[' || next == '{') ++depth;
    if (next == ']' || next == '}') --depth;
  }
  return depth > limits::Nesting;
}

json::Value parseJson(StringRef text) {
  if (nestsTooDeeply(text))
    throw RequestFailure("the message is nested too deeply", ErrorCode::ParseError);
  llvm::Expected<json::Value> parsed = json::parse(asUtf8(text));
  if (!parsed) throw RequestFailure(llvm::toString(parsed.takeError()), ErrorCode::ParseError);
  return std::move(*parsed);
}

/// Gives nothing for a response, which the server has no use for.
std::optional<Message> parseMessage(StringRef text) {
  json::Value value = parseJson(text);
  if (findMember(value, {"result"}) || findMember(value, {"error"})) return std::nullopt;
  std::optional method = optionalMember<std::string>(value, {"method"});
  if (!method) throw RequestFailure("the message names no method", ErrorCode::InvalidRequest);
  Message message{std::move(*method)};
  if (const json::Value* id = findMember(value, {"id"})) message.id = *id;
  if (json::Value* params = value.getAsObject()->get("params")) message.params = std::move(*params);
  return message;
}

void send(llvm::function_ref<void(json::OStream&)> writeMembers) {
  std::string body;
  llvm::raw_string_ostream stream(body);
  json::OStream out(stream);
  out.object([&] {
    out.attribute("jsonrpc", "2.0");
    writeMembers(out);
  });
  llvm::outs() << "Content-Length: " << body.size() << "\r\n\r\n" << body;
  llvm::outs().flush();
}

bool hasInput() {
  pollfd input{STDIN_FILENO, POLLIN};
  return poll(&input, 1, /*timeout=*/0) > 0;
}

} // namespace

std::optional<Message> Connection::receive() {
  readAvailable();
  while (std::optional<std::string> body = takeBody()) accept(*body);
  if (queue_.empty()) return std::nullopt;
  Message message = std::move(queue_.front());
  queue_.pop_front();
  return message;
}

bool Connection::wait(std::optional<int> otherFile,
                      std::optional<std::chrono::milliseconds> limit) const {
  std::array files{pollfd{STDIN_FILENO, POLLIN}, pollfd{otherFile.value_or(-1), POLLIN}};
  return poll(files.data(), files.size(), limit ? static_cast<int>(limit->count()) : -1) != 0;
}

void Connection::readAvailable() {
  std::array<char, 1 << 16> chunk;
  while (!isClosed_ && hasInput()) {
    ssize_t count = llvm::sys::RetryAfterSignal(-1, read, STDIN_FILENO, chunk.data(), chunk.size());
    if (count > 0) input_.append(chunk.data(), count);
    isClosed_ = count <= 0;
  }
}

/// Removes the first whole message from the input.
std::optional<std::string> Connection::takeBody() {
  constexpr StringRef EndOfHeaders = "\r\n\r\n";
  for (size_t end = 0; (end = input_.find(EndOfHeaders)) != std::string::npos;) {
    size_t start = end + EndOfHeaders.size();
    std::optional<size_t> length = contentLength(StringRef(input_).take_front(end));
    if (!length) {
      refuse(nullptr, RequestFailure("no valid Content-Length", ErrorCode::ParseError));
      input_.erase(0, start);
      continue;
    }
    if (input_.size() - start < *length) break;
    std::string body = input_.substr(start, *length);
    input_.erase(0, start + *length);
    return body;
  }
  return std::nullopt;
}

void Connection::accept(StringRef body) {
  try {
    std::optional<Message> message = parseMessage(body);
    if (!message) return;
    const json::Value* cancelled =
        message->method == "$/cancelRequest" ? findMember(message->params, {"id"}) : nullptr;
    if (!cancelled || !cancel(*cancelled)) queue_.push_back(std::move(*message));
  } catch (const RequestFailure& failure) {
    refuse(nullptr, failure);
  }
}

/// Says whether the request was still in the queue.
bool Connection::cancel(const json::Value& id) {
  auto request = llvm::find_if(queue_, [&](const Message& message) { return message.id == id; });
  if (request == queue_.end()) return false;
  queue_.erase(request);
  refuse(id, cancellation());
  return true;
}

void Connection::reply(const json::Value& id, const Answer& answer) {
  send([&](json::OStream& out) {
    out.attribute("id", id);
    out.attributeBegin("result");
    out.rawValue(answer.text);
    out.attributeEnd();
  });
}

void Connection::refuse(const json::Value& id, const RequestFailure& failure) {
  send([&](json::OStream& out) {
    out.attribute("id", id);
    out.attribute("error", json::Object{{"code", static_cast<int>(failure.code)},
                                        {"message", asUtf8(failure.what())}});
  });
}

void Connection::ask(StringRef method, const json::Value& params) {
  send([&](json::OStream& out) {
    out.attribute("id", method);
    out.attribute("method", method);
    out.attribute("params", params);
  });
}

void Connection::notify(StringRef method, const json::Value& params) {
  send([&](json::OStream& out) {
    out.attribute("method", method);
    out.attribute("params", params);
  });
}

} // namespace glen::tools::lsp
