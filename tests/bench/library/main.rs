// Times one job of the standard library, and prints the nanoseconds and a checksum.
// usage: main CASE SIZE REPEATS. It does just what main.glen does.
use std::collections::HashMap;
use std::fmt::Write;
use std::hint::black_box;
use std::time::Instant;

const INPUT_FILE: &str = "numbers.txt";

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let size = arguments[1].parse().unwrap();
    let repeats = arguments[2].parse().unwrap();
    let numbers = &random_numbers(size)[..];
    match arguments[0].as_str() {
        "list" => report(repeats, numbers, grow_and_drain),
        "hash_map" => report(repeats, numbers, count_and_look_up),
        "sort" => report(repeats, numbers, sort_copy),
        "search" => report(repeats, &*as_text(numbers), search_to_end),
        "split" => report(repeats, &*as_text(numbers), split_lines),
        "concat" => report(repeats, numbers, append_in_loop),
        "format_int" => report(repeats, numbers, format_integers),
        "format_float" => report(repeats, numbers, format_floats),
        "format_width" => report(repeats, numbers, format_with_widths),
        "format_precision" => report(repeats, numbers, format_with_precision),
        "call_unknown" => report(repeats, numbers, call_unknown_targets),
        "call_known" => report(repeats, numbers, call_known_target),
        "call_direct" => report(repeats, numbers, call_directly),
        "parse_int" => report(repeats, &*as_text(numbers), parse_integers),
        "parse_float" => report(repeats, &*as_text(numbers).replace('\n', ".37\n"), parse_floats),
        "read_file" => {
            std::fs::write(INPUT_FILE, as_text(numbers)).expect("the folder is writable");
            report(repeats, INPUT_FILE, read_whole);
        }
        _ => panic!("unknown case"),
    }
}

fn report<Input: Copy>(repeats: u32, input: Input, job: impl Fn(Input) -> i64) {
    let mut checksum = 0i64;
    let start = Instant::now();
    for _ in 0..repeats {
        checksum = checksum.wrapping_mul(31).wrapping_add(job(black_box(input)));
    }
    println!("{} {checksum}", start.elapsed().as_nanos());
}

fn random_numbers(count: usize) -> Vec<i32> {
    let mut state = 12345u32;
    let next = |_| {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        (state >> 8) as i32
    };
    (0..count).map(next).collect()
}

fn as_text(numbers: &[i32]) -> String {
    let mut text = String::new();
    for number in numbers {
        writeln!(text, "{number}").unwrap();
    }
    text
}

fn grow_and_drain(numbers: &[i32]) -> i64 {
    let mut stack = Vec::new();
    for &number in numbers {
        stack.push(number);
    }
    let mut digest = 0i64;
    while let Some(number) = stack.pop() {
        digest = digest.wrapping_mul(3).wrapping_add(number.into());
    }
    digest
}

fn count_and_look_up(numbers: &[i32]) -> i64 {
    let mut counts = HashMap::<i32, i32>::new();
    for &number in numbers {
        *counts.entry(number).or_insert(0) += 1;
    }
    let mut found = counts.len() as i64;
    for &number in numbers {
        found += i64::from(counts.get(&(number ^ (number & 1))).copied().unwrap_or(0));
    }
    found
}

// Glen's sort is stable, so its twin is `sort` and not `sort_unstable`.
fn sort_copy(numbers: &[i32]) -> i64 {
    let mut sorted = numbers.to_vec();
    sorted.sort();
    sorted[sorted.len() / 3].into()
}

fn search_to_end(text: &str) -> i64 {
    text.find("\n123456789\n").unwrap_or(text.len()) as i64
}

fn split_lines(text: &str) -> i64 {
    let pieces: Vec<&str> = text.split('\n').collect();
    (pieces.len() + pieces[pieces.len() / 2].len()) as i64
}

fn append_in_loop(numbers: &[i32]) -> i64 {
    let mut text = String::new();
    for number in numbers {
        let piece = if number % 2 == 0 { "even " } else { "odd " };
        text = text + piece;
    }
    digest_of(text.as_bytes())
}

fn format_integers(numbers: &[i32]) -> i64 {
    digest_of(as_text(numbers).as_bytes())
}

fn format_floats(numbers: &[i32]) -> i64 {
    let mut text = String::new();
    for &number in numbers {
        write!(text, "{:?}", f64::from(number + 1) / 1000.0).unwrap();
    }
    digest_of(text.as_bytes())
}

// One buffer serves for every text, which spares Rust the allocation that Glen makes.
fn digest_each(numbers: &[i32], write: impl Fn(&mut String, i32) -> std::fmt::Result) -> i64 {
    let mut text = String::new();
    let mut digest = 0;
    for &number in numbers {
        text.clear();
        write(&mut text, number).unwrap();
        digest += digest_of(text.as_bytes());
    }
    digest
}

fn format_with_widths(numbers: &[i32]) -> i64 {
    digest_each(numbers, |text, n| write!(text, "{n:>10} {:04x} {:<8}", n & 0xFFF, "row"))
}

fn format_with_precision(numbers: &[i32]) -> i64 {
    digest_each(numbers, |text, n| write!(text, "{:.2}", f64::from(n) / 1000.0))
}

#[inline(never)]
fn step(kind: i32, amount: i64) -> Box<dyn Fn(i64) -> i64> {
    match kind % 4 {
        0 => Box::new(move |n| n + amount),
        1 => Box::new(move |n| n ^ amount),
        2 => Box::new(move |n| n * 3 - amount),
        _ => Box::new(move |n| (n >> 1) + amount),
    }
}

fn call_unknown_targets(numbers: &[i32]) -> i64 {
    let steps: Vec<_> =
        (0..4).map(|kind| step(numbers[0] + kind, numbers[kind as usize].into())).collect();
    numbers.iter().enumerate().map(|(index, &number)| steps[index & 3](number.into())).sum()
}

fn call_known_target(numbers: &[i32]) -> i64 {
    let amount = i64::from(numbers[0]);
    let scramble: Box<dyn Fn(i64) -> i64> = Box::new(move |n| n ^ amount);
    numbers.iter().map(|&number| scramble(number.into())).sum()
}

fn call_directly(numbers: &[i32]) -> i64 {
    let amount = i64::from(numbers[0]);
    numbers.iter().map(|&number| i64::from(number) ^ amount).sum()
}

fn parse_integers(text: &str) -> i64 {
    text.split('\n').map(|line| i64::from(line.parse::<i32>().unwrap_or(0))).sum()
}

fn parse_floats(text: &str) -> i64 {
    text.split('\n').map(|line| line.parse::<f64>().unwrap_or(0.0)).sum::<f64>() as i64
}

// Glen does not check that a file is UTF-8, so neither does its twin.
fn read_whole(path: &str) -> i64 {
    digest_of(&std::fs::read(path).expect("the file was just written"))
}

fn digest_of(text: &[u8]) -> i64 {
    text.len() as i64 * 256 + i64::from(text[text.len() / 2])
}
