// The collections' cases of main.glen, with Rust's `std`.
use std::collections::{BTreeMap, HashMap};
use std::hint::black_box;
use std::time::Instant;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let numbers = random_numbers(arguments[1].parse().unwrap());
    let repeats: usize = arguments[2].parse().unwrap();
    let job: fn(&[i32]) -> i32 = match arguments[0].as_str() {
        "sorted_map" => fill_and_drain,
        "group_by" => group_numbers,
        "iterators" => run_pipeline,
        _ => panic!("unknown case"),
    };
    let start = Instant::now();
    let checksum: i64 = (0..repeats).map(|_| i64::from(job(black_box(&numbers)))).sum();
    println!("{} {checksum}", start.elapsed().as_nanos());
}

fn random_numbers(count: usize) -> Vec<i32> {
    let mut state = 12345u32;
    (0..count)
        .map(|_| {
            state = state.wrapping_mul(1664525).wrapping_add(1013904223);
            (state >> 8) as i32
        })
        .collect()
}

fn fill_and_drain(numbers: &[i32]) -> i32 {
    let mut counts = BTreeMap::new();
    for &number in numbers {
        *counts.entry(number).or_insert(0) += 1;
    }
    let mut digest = 0i32;
    for (key, count) in &counts {
        digest = digest.wrapping_mul(3).wrapping_add(key + count);
    }
    for number in numbers {
        digest = digest.wrapping_add(*counts.get(&(number + 1)).unwrap_or(&0));
    }
    for number in numbers {
        digest = digest.wrapping_add(counts.remove(number).unwrap_or(0));
    }
    digest
}

fn group_numbers(numbers: &[i32]) -> i32 {
    let mut groups: HashMap<i32, Vec<i32>> = HashMap::new();
    for &number in numbers {
        groups.entry(number % 1000).or_default().push(number);
    }
    groups.values().map(Vec::len).max().unwrap() as i32
}

fn run_pipeline(numbers: &[i32]) -> i32 {
    numbers
        .iter()
        .zip(numbers.iter().skip(1))
        .map(|(a, b)| a ^ b)
        .filter(|n| n % 3 == 0)
        .fold(0, i32::wrapping_add)
}
