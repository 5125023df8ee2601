fn steps_from(start: usize) -> i64 {
    let mut value = start as u64;
    let mut steps = 0;
    while value != 1 {
        value = if value % 2 == 0 { value / 2 } else { 3 * value + 1 };
        steps += 1;
    }
    steps
}

fn threads() -> usize {
    std::env::var("GLEN_THREADS").map_or(1, |text| text.parse().unwrap())
}

fn main() {
    let n: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let width = n.div_ceil(threads());
    let total: i64 = std::thread::scope(|scope| {
        let parts: Vec<_> = (1..n + 1)
            .step_by(width)
            .map(|first| first..(first + width).min(n + 1))
            .map(|part| scope.spawn(|| part.map(steps_from).sum::<i64>()))
            .collect();
        parts.into_iter().map(|part| part.join().unwrap()).sum()
    });
    println!("{total}");
}
