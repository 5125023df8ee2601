// Messages are handled in order, on one thread. A change only marks what is out of date, and the
// work is done when a request needs it or no message is waiting, so a burst of changes costs one
// analysis.
#include "tools/lsp/server.h"

#include "tools/lsp/guard.h"
#include "tools/lsp/reporter.h"
#include "tools/lsp/requests.h"

#include <csignal>

namespace glen::tools::lsp {
namespace {

using namespace std::chrono_literals;
using protocol::ErrorCode;

/// A client sends a request for completions right behind the change that it is about. This pause
/// lets the request come before the search for errors.
constexpr auto PauseBeforeErrors = 2ms;
/// Longer than the gap between keystrokes, each of which would throw the work away.
constexpr auto PauseBeforeStudy = 200ms;

struct Handler {
  StringRef method;
  Answer (*answer)(Workspace& workspace, const json::Value& params);
};

constexpr Handler Handlers[] = {
    {"textDocument/codeAction", quickFixes},       {"textDocument/completion", completion},
    {"textDocument/definition", definition},       {"textDocument/documentSymbol", documentSymbols},
    {"textDocument/formatting", formatting},       {"textDocument/prepareRename", prepareRename},
    {"textDocument/references", references},       {"textDocument/rename", rename},
    {"textDocument/signatureHelp", signatureHelp},
};

json::Object capabilitiesFor(const Client& client) {
  using json::Array;
  using json::Object;
  auto incremental = static_cast<int>(protocol::TextDocumentSyncKind::Incremental);
  Object capabilities{
      {"textDocumentSync", Object{{"openClose", true}, {"change", incremental}, {"save", true}}},
      {"completionProvider", Object{{"triggerCharacters", Array{"."}}}},
      {"definitionProvider", true},
      {"documentFormattingProvider", true},
      {"documentSymbolProvider", true},
      {"hoverProvider", true},
      {"inlayHintProvider", true},
      {"referencesProvider", true},
      {"renameProvider", true},
      {"signatureHelpProvider", Object{{"triggerCharacters", Array{"(", ","}}}},
  };
  if (client.preparesRenames) capabilities["renameProvider"] = Object{{"prepareProvider", true}};
  if (client.takesCodeActions)
    capabilities["codeActionProvider"] = Object{{"codeActionKinds", Array{"quickfix"}}};
  return capabilities;
}

/// Asks the client to report changes to the files that a program is made of.
json::Object watchRegistration() {
  using json::Array;
  using json::Object;
  Array watchers{Object{{"globPattern", "**/*.{glen,vale}"}},
                 Object{{"globPattern", "**/glen.{toml,lock}"}}};
  Object registration{{"id", "files"},
                      {"method", "workspace/didChangeWatchedFiles"},
                      {"registerOptions", Object{{"watchers", std::move(watchers)}}}};
  return Object{{"registrations", Array{std::move(registration)}}};
}

class Server {
public:
  explicit Server(sema::ProgramPaths settings)
      : workspace_(std::move(settings)), reporter_(workspace_, connection_),
        slowRequests_(workspace_, connection_) {}

  int run() {
    while (true) {
      slowRequests_.collect();
      std::optional<Message> message = connection_.receive();
      bool isOver = message ? message->method == "exit" : connection_.isClosed();
      if (isOver) return phase_ == Phase::ShutDown ? 0 : 1;
      if (message)
        handle(*message);
      else
        idle();
    }
  }

private:
  enum class Phase : uint8_t { Starting, Serving, ShutDown };

  void idle() {
    std::optional<int> resultFile = slowRequests_.resultFile();
    if (phase_ == Phase::Serving && reporter_.hasWork()) {
      if (connection_.wait(resultFile, PauseBeforeErrors)) return;
      if (std::optional failure = runGuarded([&] { reporter_.step(); })) log(failure->what());
    } else if (slowRequests_.hasWork()) {
      if (!connection_.wait(resultFile, PauseBeforeStudy)) slowRequests_.startWork();
    } else {
      connection_.wait(resultFile, std::nullopt);
    }
  }

  void handle(const Message& message) {
    std::optional<RequestFailure> failure =
        runGuarded([&] { message.id ? handleRequest(message) : handleNotification(message); });
    if (!failure) return;
    if (message.id) return connection_.refuse(*message.id, *failure);
    log(format("{0}: {1}", message.method, failure->what()));
  }

  void log(StringRef problem) {
    connection_.notify("window/logMessage",
                       json::Object{{"type", static_cast<int>(protocol::MessageType::Error)},
                                    {"message", asUtf8(problem)}});
  }

  void handleRequest(const Message& request) {
    const auto& [method, params, id] = request;
    if (phase_ == Phase::ShutDown)
      throw RequestFailure("the server has been shut down", ErrorCode::InvalidRequest);
    if (method == "initialize") return connection_.reply(*id, initialize(params));
    if (phase_ == Phase::Starting)
      throw RequestFailure("`initialize` must come first", ErrorCode::ServerNotInitialized);
    if (method == "shutdown") return connection_.reply(*id, shutDown());
    if (method == "textDocument/inlayHint") return respond(*id, inlayHints(workspace_, params));
    if (method == "textDocument/hover") return respond(*id, hover(workspace_, params));
    const Handler* handler = std::ranges::find(Handlers, StringRef(method), &Handler::method);
    if (handler == std::end(Handlers))
      throw RequestFailure(format("there is no method `{0}`", method), ErrorCode::MethodNotFound);
    connection_.reply(*id, handler->answer(workspace_, params));
  }

  void respond(const json::Value& id, std::variant<Answer, SlowRequest> response) {
    if (auto* slow = std::get_if<SlowRequest>(&response))
      return slowRequests_.add(id, std::move(*slow));
    connection_.reply(id, std::get<Answer>(response));
  }

  json::Value initialize(const json::Value& params) {
    if (std::exchange(phase_, Phase::Serving) != Phase::Starting)
      throw RequestFailure("the server has been initialized already", ErrorCode::InvalidRequest);
    workspace_.setClient(Client(params));
    return json::Object{{"capabilities", capabilitiesFor(workspace_.client())},
                        {"serverInfo", json::Object{{"name", "glen"}}}};
  }

  json::Value shutDown() {
    phase_ = Phase::ShutDown;
    slowRequests_.cancelAll();
    return nullptr;
  }

  /// The protocol has a server ignore the notifications that it does not know or expect.
  void handleNotification(const Message& notification) {
    const auto& [method, params, id] = notification;
    if (phase_ != Phase::Serving) return;
    if (method == "initialized") {
      if (workspace_.client().watchesFiles)
        connection_.ask("client/registerCapability", watchRegistration());
    } else if (method == "textDocument/didOpen") {
      noteChange(workspace_.open(params));
      reporter_.noteChangeEverywhere();
    } else if (method == "textDocument/didChange") {
      noteChange(workspace_.change(params));
    } else if (method == "textDocument/didClose") {
      close(params);
    } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
      workspace_.forgetFiles();
      reporter_.noteChangeEverywhere();
      slowRequests_.noteChange();
    } else if (const json::Value* cancelled = findMember(params, {"id"});
               cancelled && method == "$/cancelRequest") {
      slowRequests_.cancel(*cancelled);
    }
  }

  void close(const json::Value& params) {
    std::string path = workspace_.close(params);
    reporter_.noteClosing(path, member<std::string>(params, {"textDocument", "uri"}));
    slowRequests_.noteChange(path);
  }

  void noteChange(const std::string& path) {
    reporter_.noteChange(path);
    slowRequests_.noteChange(path);
  }

  Connection connection_;
  Workspace workspace_;
  Reporter reporter_;
  SlowRequests slowRequests_;
  Phase phase_ = Phase::Starting;
};

} // namespace

int serve(sema::ProgramPaths settings) {
  // A client that has gone is noticed at the end of its input.
  std::signal(SIGPIPE, SIG_IGN);
  return Server(std::move(settings)).run();
}

} // namespace glen::tools::lsp
