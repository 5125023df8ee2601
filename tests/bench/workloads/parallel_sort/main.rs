const ROUNDS: u64 = 10;

#[derive(Clone, Copy, Default)]
struct Record { key: u32, index: i32 }

fn record(round: u64, index: usize) -> Record {
    let mixed = (index as u64 + (round << 32)).wrapping_mul(0x9E3779B97F4A7C15);
    let key = (mixed ^ mixed >> 29).wrapping_mul(0xBF58476D1CE4E5B9) >> 40;
    Record { key: key as u32, index: index as i32 }
}

/// How many of the first `count` records of the merge come from `left`.
fn taken_from_left(left: &[Record], right: &[Record], count: usize) -> usize {
    let (mut low, mut high) = (count.saturating_sub(right.len()), count.min(left.len()));
    while low < high {
        let middle = (low + high) / 2;
        if right[count - middle - 1].key < left[middle].key { high = middle } else { low = middle + 1 }
    }
    low
}

fn merge(left: &[Record], right: &[Record], target: &mut [Record]) {
    let (mut l, mut r) = (0, 0);
    while l < left.len() && r < right.len() {
        let takes_right = right[r].key < left[l].key;
        target[l + r] = std::hint::select_unpredictable(takes_right, right[r], left[l]);
        r += usize::from(takes_right);
        l += usize::from(!takes_right);
    }
    target[l + r..].copy_from_slice(if l < left.len() { &left[l..] } else { &right[r..] });
}

fn fill_and_sort(part: &mut [Record], round: u64, start: usize) {
    for (i, place) in part.iter_mut().enumerate() {
        *place = record(round, start + i);
    }
    part.sort_by_key(|record| record.key);
}

fn threads() -> usize {
    std::env::var("GLEN_THREADS").map_or(1, |text| text.parse().unwrap())
}

fn main() {
    let n: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut records = vec![Record::default(); n];
    let mut spare = if threads() == 1 { Vec::new() } else { records.clone() };
    let mut checksum = 0u64;
    for round in 0..ROUNDS {
        if threads() == 1 {
            fill_and_sort(&mut records, round, 0);
        } else {
            let half = n / 2;
            let (left, right) = spare.split_at_mut(half);
            std::thread::scope(|scope| {
                scope.spawn(|| fill_and_sort(left, round, 0));
                fill_and_sort(right, round, half);
            });
            let l = taken_from_left(left, right, half);
            let (front, back) = records.split_at_mut(half);
            std::thread::scope(|scope| {
                scope.spawn(|| merge(&left[..l], &right[..half - l], front));
                merge(&left[l..], &right[half - l..], back);
            });
        }
        for i in 0..n / 1000 {
            checksum = checksum.wrapping_mul(31).wrapping_add(records[i * 1000].index as u64);
        }
    }
    println!("{checksum}");
}
