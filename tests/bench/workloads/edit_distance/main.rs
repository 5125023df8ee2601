struct Rng(u32);
impl Rng {
    fn next(&mut self) -> i32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        (self.0 >> 1) as i32
    }
}

fn distance(a: &[u8], b: &[u8], table: &mut [i32]) -> i32 {
    let width = b.len() + 1;
    for j in 0..width {
        table[j] = j as i32;
    }
    for i in 1..a.len() + 1 {
        table[i * width] = i as i32;
        for j in 1..width {
            let cost = if a[i - 1] == b[j - 1] { 0 } else { 1 };
            let replace = table[(i - 1) * width + j - 1] + cost;
            let delete = table[(i - 1) * width + j] + 1;
            let insert = table[i * width + j - 1] + 1;
            table[i * width + j] = replace.min(delete).min(insert);
        }
    }
    table[a.len() * width + b.len()]
}

fn main() {
    let args: Vec<usize> = std::env::args().skip(1).map(|a| a.parse().expect("integer")).collect();
    let (n, rounds) = (args[0], args[1]);
    let mut rng = Rng(12345);
    let mut check = 0i32;
    let mut a: Vec<u8> = (0..n).map(|_| (rng.next() % 4) as u8).collect();
    let b: Vec<u8> = (0..n).map(|_| (rng.next() % 4) as u8).collect();
    let mut table = vec![0; (n + 1) * (n + 1)];
    for r in 0..rounds {
        a[r % n] = (rng.next() % 4) as u8;
        check = check.wrapping_mul(31).wrapping_add(distance(&a, &b, &mut table));
    }
    println!("{check}");
}
