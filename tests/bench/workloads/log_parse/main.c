#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINES = 100000, LONGEST_LINE = 32 };

typedef struct { const char *start; int length; } Span;
typedef struct { Span method, path; int status, size; } Request;

static Span field(Span *rest, char terminator) {
    Span found = {rest->start, 0};
    while (found.length < rest->length && rest->start[found.length] != terminator) found.length++;
    rest->start += found.length + 1;
    rest->length -= found.length + 1;
    return found;
}

static int decimal(Span digits) {
    int value = 0;
    for (int i = 0; i < digits.length; i++) value = value * 10 + (digits.start[i] - '0');
    return value;
}

static Request request(Span *rest) {
    Span method = field(rest, ' ');
    Span path = field(rest, ' ');
    int status = decimal(field(rest, ' '));
    return (Request){method, path, status, decimal(field(rest, '\n'))};
}

static long long weigh(Span rest, int pass) {
    long long total = 0;
    while (rest.length > 0) {
        Request line = request(&rest);
        bool was_served = line.status == 200 && line.method.length == 3
            && memcmp(line.method.start, "GET", 3) == 0;
        total += was_served ? line.size : line.path.length * pass;
    }
    return total;
}

static Span new_log(void) {
    char *log = malloc(LINES * LONGEST_LINE);
    int length = 0;
    for (int i = 0; i < LINES; i++) {
        length += sprintf(log + length, "%s /item/%d %d %d\n", i % 7 == 0 ? "POST" : "GET",
                          i * 7919 % 65537, i % 11 == 0 ? 404 : 200, i * 613 % 20011);
    }
    return (Span){log, length};
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    int n = atoi(argv[1]);
    Span log = new_log();
    long long total = 0;
    for (int pass = 0; pass < n; pass++) total += weigh(log, pass);
    printf("%lld\n", total);
    return 0;
}
