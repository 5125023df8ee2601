struct Rng(u32);
impl Rng {
    fn next(&mut self) -> i32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        (self.0 >> 1) as i32
    }
}

#[derive(Clone, Copy, Default)]
struct Slot {
    key: i32,
    count: i32,
}

struct Table {
    slots: Vec<Slot>,
    used: usize,
}

fn find(slots: &[Slot], key: i32) -> usize {
    let mask = slots.len() - 1;
    let h = (key as u32).wrapping_mul(0x9E3779B1);
    let mut i = (h ^ h >> 16) as usize & mask;
    while slots[i].key != 0 && slots[i].key != key {
        i = (i + 1) & mask;
    }
    i
}

impl Table {
    fn grow(&mut self) {
        let mut bigger = vec![Slot::default(); 2 * self.slots.len()];
        for &slot in &self.slots {
            if slot.key != 0 {
                let i = find(&bigger, slot.key);
                bigger[i] = slot;
            }
        }
        self.slots = bigger;
    }

    fn add(&mut self, key: i32) {
        if 2 * self.used >= self.slots.len() {
            self.grow();
        }
        let i = find(&self.slots, key);
        if self.slots[i].key == 0 {
            self.slots[i].key = key;
            self.used += 1;
        }
        self.slots[i].count += 1;
    }

    fn count(&self, key: i32) -> i32 {
        self.slots[find(&self.slots, key)].count
    }
}

fn main() {
    let args: Vec<usize> = std::env::args().skip(1).map(|a| a.parse().expect("integer")).collect();
    let (n, rounds) = (args[0], args[1]);
    let mut rng = Rng(12345);
    let mut check = 0i32;
    for _ in 0..rounds {
        let mut table = Table { slots: vec![Slot::default(); 16], used: 0 };
        for _ in 0..n {
            table.add(1 + rng.next() % n as i32);
        }
        let mut total = table.used as i32;
        for _ in 0..n {
            total += table.count(1 + rng.next() % n as i32);
        }
        check = check.wrapping_mul(31).wrapping_add(total);
    }
    println!("{check}");
}
