struct Rng(u32);
impl Rng {
    fn next(&mut self) -> i32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        (self.0 >> 1) as i32
    }
}

fn step(from: &[f64], to: &mut [f64], n: usize) {
    for y in 1..n - 1 {
        for x in 1..n - 1 {
            let i = y * n + x;
            let around = from[i - 1] + from[i + 1] + from[i - n] + from[i + n];
            to[i] = from[i] + 0.2 * (around - 4.0 * from[i]);
        }
    }
}

fn main() {
    let args: Vec<usize> = std::env::args().skip(1).map(|a| a.parse().expect("integer")).collect();
    let (n, rounds) = (args[0], args[1]);
    let mut rng = Rng(12345);
    let mut check = 0i32;
    let mut plate: Vec<f64> = (0..n * n).map(|_| (rng.next() % 1000) as f64).collect();
    let mut spare = plate.clone();
    for _ in 0..rounds {
        step(&plate, &mut spare, n);
        std::mem::swap(&mut plate, &mut spare);
    }
    for cell in plate {
        check = check.wrapping_mul(31).wrapping_add((cell * 1000.0) as i32);
    }
    println!("{check}");
}
