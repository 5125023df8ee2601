// JSON-RPC over standard input and output.
#pragma once

#include "tools/lsp/protocol.h"

#include <chrono>
#include <deque>

namespace glen::tools::lsp {

struct Message {
  std::string method;
  json::Value params = nullptr;
  /// A request has one, and a notification has none.
  std::optional<json::Value> id;
};

/// LLVM's own transport blocks on input, where the server must know that nothing is waiting.
/// What is not a valid message is answered here.
class Connection {
public:
  /// The next message, if a whole one has arrived. A request that is cancelled in time is skipped.
  std::optional<Message> receive();
  /// Whether the client has closed its end.
  bool isClosed() const { return isClosed_; }
  /// Waits until there is input or `otherFile` can be read. Gives false if the time is up first.
  bool wait(std::optional<int> otherFile, std::optional<std::chrono::milliseconds> limit) const;

  void reply(const json::Value& id, const Answer& answer);
  void refuse(const json::Value& id, const RequestFailure& failure);
  /// Sends a request whose answer does not matter. Each method may be asked once.
  void ask(StringRef method, const json::Value& params);
  void notify(StringRef method, const json::Value& params);

private:
  void readAvailable();
  std::optional<std::string> takeBody();
  void accept(StringRef body);
  bool cancel(const json::Value& id);

  /// What has been read, and is not yet a whole message.
  std::string input_;
  std::deque<Message> queue_;
  bool isClosed_ = false;
};

} // namespace glen::tools::lsp
