// The cases of main.glen that have a peer in RapidJSON, libcsv, utf8proc or the C library.
// With -DSTRICT_JSON, RapidJSON does what Glen does: it checks UTF-8 and rounds floats correctly.
#define RAPIDJSON_SSE42

#include <array>
#include <chrono>
#include <csv.h>
#include <fstream>
#include <iostream>
#include <rapidjson/document.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>
#include <sstream>
#include <string>
#include <utf8proc.h>
#include <vector>

namespace {

#ifdef STRICT_JSON
constexpr unsigned ParseFlags =
    rapidjson::kParseValidateEncodingFlag | rapidjson::kParseFullPrecisionFlag;
#else
constexpr unsigned ParseFlags = rapidjson::kParseDefaultFlags;
#endif

using Rows = std::vector<std::vector<std::string>>;

template <typename Input, typename Job>
void report(int repeats, const Input& input, Job job) {
  int64_t checksum = 0;
  const auto start = std::chrono::steady_clock::now();
  for (int repeat = 0; repeat < repeats; ++repeat) checksum += job(input);
  const std::chrono::nanoseconds taken = std::chrono::steady_clock::now() - start;
  std::cout << taken.count() << " " << checksum << "\n";
}

std::vector<int> randomNumbers(int count) {
  std::vector<int> numbers(count);
  uint32_t state = 12345;
  for (int& number : numbers) {
    state = (state * 1664525) + 1013904223;
    number = static_cast<int>(state >> 8);
  }
  return numbers;
}

int readJson(const std::string& text) {
  rapidjson::Document document;
  return static_cast<int>(document.Parse<ParseFlags>(text.c_str()).Size());
}

int writeJson(const rapidjson::Document& document) {
  rapidjson::StringBuffer text;
  rapidjson::Writer<rapidjson::StringBuffer> writer(text);
  document.Accept(writer);
  return static_cast<int>(text.GetSize());
}

void parseCsv(const std::string& text, void (*onField)(void*, size_t, void*),
              void (*onRow)(int, void*), void* state) {
  csv_parser parser;
  csv_init(&parser, CSV_STRICT);
  csv_parse(&parser, text.data(), text.size(), onField, onRow, state);
  csv_fini(&parser, onField, onRow, state);
  csv_free(&parser);
}

int readCsv(const std::string& text) {
  size_t total = 0;
  parseCsv(
      text, [](void*, size_t length, void* sum) { *static_cast<size_t*>(sum) += length; },
      [](int, void* sum) { ++*static_cast<size_t*>(sum); }, &total);
  return static_cast<int>(total);
}

Rows rowsOf(const std::string& text) {
  Rows rows(1);
  parseCsv(
      text,
      [](void* field, size_t length, void* all) {
        static_cast<Rows*>(all)->back().emplace_back(static_cast<char*>(field), length);
      },
      [](int, void* all) { static_cast<Rows*>(all)->emplace_back(); }, &rows);
  rows.pop_back();
  return rows;
}

/// libcsv quotes every field and Glen does not, so only the first byte is compared.
int writeCsv(const Rows& rows) {
  std::string text;
  std::array<char, 1024> quoted;
  for (const auto& row : rows) {
    for (const std::string& field : row) {
      text.append(quoted.data(),
                  csv_write(quoted.data(), quoted.size(), field.data(), field.size()));
      text.push_back(',');
    }
    text.back() = '\r';
    text.push_back('\n');
  }
  return text[0];
}

int writeAndReadTimes(const std::vector<int>& numbers) {
  constexpr const char* Form = "%Y-%m-%dT%H:%M:%SZ";
  int digest = 0;
  for (const int number : numbers) {
    const time_t instant = 101 * number;
    tm parts = {};
    std::array<char, 32> text;
    strftime(text.data(), text.size(), Form, gmtime_r(&instant, &parts));
    strptime(text.data(), Form, &parts);
    digest ^= static_cast<int>(timegm(&parts));
  }
  return digest;
}

int foldText(const std::string& text) {
  utf8proc_uint8_t* folded = nullptr;
  const auto length = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                   std::ssize(text), &folded, UTF8PROC_CASEFOLD);
  std::free(folded);
  return static_cast<int>(length);
}

} // namespace

int main(int, char** arguments) {
  const std::string name = arguments[1];
  const int size = std::stoi(arguments[2]);
  const int repeats = std::stoi(arguments[3]);
  const std::string text = (std::ostringstream() << std::ifstream("input").rdbuf()).str();
  if (name.starts_with("json_read")) report(repeats, text, readJson);
  if (name.starts_with("json_write")) {
    rapidjson::Document document;
    document.Parse<rapidjson::kParseFullPrecisionFlag>(text.c_str());
    report(repeats, document, writeJson);
  }
  if (name == "csv_read") report(repeats, text, readCsv);
  if (name == "csv_write") report(repeats, rowsOf(text), writeCsv);
  if (name == "dates") report(repeats, randomNumbers(size), writeAndReadTimes);
  if (name == "fold_case") report(repeats, text, foldText);
}
